"""`passerby bundle`."""

from passerby.promotion.project import require_project


def run() -> None:
    require_project()
    from passerby.promotion.releasing import bundle

    print(bundle())

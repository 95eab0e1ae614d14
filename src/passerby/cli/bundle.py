"""`passerby bundle`."""

from passerby.promotion.project import require_project


def run(tasks: list[str]) -> None:
    require_project()
    from passerby.promotion.releasing import bundle

    print(*bundle(tasks), sep="\n")

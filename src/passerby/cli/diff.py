"""`passerby diff`."""

from pathlib import Path

from passerby.promotion.project import require_project


def run(revision: str, plot: Path | None) -> None:
    require_project()
    from passerby.promotion.difference import show_difference

    show_difference(revision, plot)

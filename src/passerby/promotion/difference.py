"""The project's figures beside a commit's, in Markdown, for a pull request."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from PIL import Image

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256
from passerby.promotion import store
from passerby.promotion.card import KINDS_OF_FIGURE, gates_table
from passerby.release import git
from passerby.release.markdown import code, page, table
from passerby.training import layout
from passerby.training.gates import read_json, read_verdicts, require_passed
from passerby.training.layout import TASKS
from passerby.training.report import det_figure

Figures = dict[str, float | None]


def show_difference(revision: str, plot: Path | None) -> None:
    """A failed gate is shown, and then raised."""
    commit = git.commit_of(revision)
    if commit is None:
        raise PasserbyError(f"{revision}: no such commit here. Check the name, or fetch it.")
    trained = store.tasks_trained_here()
    judged = [task for task in TASKS if _is_judged(task)]
    # A failed gate stops `dvc repro`, perhaps before another task's turn.
    missing = [task for task in trained if task not in judged]
    if judged:
        sections = (block for task in judged for block in _section(task, commit))
        print(page(KINDS_OF_FIGURE, *sections), end="")
        if plot:
            _draw(commit, [task for task in judged if task != "places"], plot)
    for task in judged:
        require_passed(read_verdicts(task), task)
    if missing or not judged:
        verdicts = layout.of((missing or TASKS)[0]).verdicts
        raise PasserbyError(f"{verdicts}: missing, or about another model. Run `dvc repro`.")
    if stale := store.stale(judged):
        raise PasserbyError(f"these figures are old, as {stale[0]} is stale. Run `dvc repro`.")


def _is_judged(task: str) -> bool:
    files = layout.of(task)
    if not (files.verdicts.is_file() and files.ungated_model.is_file()):
        return False
    return bool(read_json(files.verdicts)["model_sha256"] == sha256(files.ungated_model))


def _section(task: str, commit: str) -> list[str]:
    accuracy = layout.of(task).accuracy
    rows = _rows(json.loads(git.file_at(commit, accuracy) or "{}"), read_json(accuracy))
    return [
        f"## The {task} model",
        table(["figure", code(commit[:10]), "now", "change"], rows),
        gates_table(read_verdicts(task)),
    ]


def _rows(before: Figures, now: Figures) -> Iterator[tuple[str, ...]]:
    for name in now | before:
        old, new = before.get(name), now.get(name)
        values = ("none" if value is None else f"{value:g}" for value in (old, new))
        change = "" if old is None or new is None or old == new else f"{new - old:+.4f}"
        yield code(name), *values, change


def _draw(commit: str, detectors: Sequence[str], path: Path) -> None:
    """One below the other."""
    if not detectors:
        print(f"{path} is not drawn, since places have no DET curve.", file=sys.stderr)
        return
    plots = [_plot(commit, task) for task in detectors]
    width, height = plots[0].size
    sheet = Image.new("RGB", (width, height * len(plots)))
    for index, plot in enumerate(plots):
        sheet.paste(plot, (0, index * height))
    with atomically(path) as partial:
        sheet.save(partial, "PNG")


def _plot(commit: str, task: str) -> Image.Image:
    curves, file, picture = {}, layout.of(task).det_curve, io.BytesIO()
    if before := git.file_at(commit, file):
        curves[commit[:10]] = pd.read_csv(io.BytesIO(before))
    curves["now"] = pd.read_csv(file)
    figure = det_figure(curves)
    figure.suptitle(f"The {task} model, on the simulated test recordings")
    figure.savefig(picture, format="png", dpi=120)
    return Image.open(picture)

"""The project's figures beside a commit's, in Markdown, for a pull request."""

import io
import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256
from passerby.promotion import store
from passerby.promotion.card import KINDS_OF_FIGURE, gates_table
from passerby.release import git
from passerby.release.markdown import code, page, table
from passerby.training import layout
from passerby.training.gates import read_json, read_verdicts, require_passed
from passerby.training.report import det_figure

Figures = dict[str, float | None]


def show_difference(revision: str, plot: Path | None) -> None:
    """A failed gate is shown, and then raised."""
    commit = git.commit_of(revision)
    if commit is None:
        raise PasserbyError(f"{revision}: no such commit here. Check the name, or fetch it.")
    judged = read_json(layout.DEPTH.verdicts)["model_sha256"]
    if not layout.DEPTH.ungated_model.is_file() or judged != sha256(layout.DEPTH.ungated_model):
        raise PasserbyError(f"{layout.DEPTH.verdicts}: about another model. Run `dvc repro`.")
    before = json.loads(git.file_at(commit, layout.DEPTH.accuracy) or "{}")
    rows = _rows(before, read_json(layout.DEPTH.accuracy))
    verdicts = read_verdicts("depth")
    figures = table(["figure", code(commit[:10]), "now", "change"], rows)
    print(page("## Figures", KINDS_OF_FIGURE, figures, "## Gates", gates_table(verdicts)), end="")
    if plot:
        _draw(commit, plot)
    require_passed(verdicts)
    if stale := store.stale():
        raise PasserbyError(f"these figures are old, as {stale[0]} is stale. Run `dvc repro`.")


def _rows(before: Figures, now: Figures) -> Iterator[tuple[str, ...]]:
    for name in now | before:
        old, new = before.get(name), now.get(name)
        values = ("none" if value is None else f"{value:g}" for value in (old, new))
        change = "" if old is None or new is None or old == new else f"{new - old:+.4f}"
        yield code(name), *values, change


def _draw(commit: str, path: Path) -> None:
    curves = {}
    if before := git.file_at(commit, layout.DEPTH.det_curve):
        curves[commit[:10]] = pd.read_csv(io.BytesIO(before))
    curves["now"] = pd.read_csv(layout.DEPTH.det_curve)
    figure = det_figure(curves)
    figure.suptitle("On the simulated test recordings")
    with atomically(path) as partial:
        figure.savefig(partial, format="png", dpi=120)

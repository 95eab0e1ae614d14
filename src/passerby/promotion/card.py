"""The model card's sections that lead back to the project: commit, data, figures, parameters."""

import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import urlsplit

import yaml

from passerby.promotion import store
from passerby.promotion.bootstrap import Change
from passerby.promotion.comparison import Comparison
from passerby.promotion.tags import Tag
from passerby.promotion.workspace import own_recordings, pointer_of
from passerby.release import git
from passerby.release.markdown import code, table
from passerby.release.models import FILES
from passerby.training import layout
from passerby.training.gates import Verdict, read_verdicts

KINDS_OF_FIGURE = (
    "Figures that begin with `own_` are from the project's own, real test recordings, and the "
    "others from the simulated ones. Timings are this run's."
)
_BUNDLED = "passerby's own, trained on simulation alone, and not gated again"


def origin(tag: Tag, commit: str, trained: Collection[str]) -> list[str]:
    repository = public_address(git.ask("config", "--get", "remote.origin.url") or "")
    place = f", in {code(repository)}" if repository else ""
    sources = (
        (code(name), "trained in this project" if task in trained else _BUNDLED)
        for task, name in FILES.items()
    )
    return [
        "## Origin",
        table(["model", "origin"], sources),
        f"Commit {code(commit)}, tag {code(tag)}{place}. "
        f"There, `{layout.PARAMETERS}` has every parameter and `{store.LOCK}` the hash of every "
        "input and output. To get them back:",
        f"    git checkout {commit}\n    dvc pull --allow-missing\n    dvc repro",
    ]


def sections(task: str, comparisons: Sequence[Comparison], first: bool) -> list[str]:
    blocks = [
        f"## The {task} model",
        "### Data",
        table(["folder", "kind", "used for", "DVC's hash"], _data(task)),
        "### Gates",
        KINDS_OF_FIGURE,
        gates_table(read_verdicts(task)),
    ]
    for comparison in comparisons:
        blocks.append(f"### Compared with {code(comparison.rival)}")
        if first:
            blocks.append("A first release has none to beat, so this is for information only.")
        if not comparison.changes:
            blocks.append("The model is the same.")
        for kind, changes in comparison.changes.items():
            blocks += [f"#### On the {kind} test recordings", _changes_table(changes)]
    return blocks


def gates_table(verdicts: Sequence[Verdict]) -> str:
    rows = (
        (
            code(each.figure),
            "unmeasured" if each.value is None else f"{each.value:g}",
            f"{each.bound} {each.limit:g}",
            "passed" if each.passed else "**failed**",
        )
        for each in verdicts
    )
    return table(["figure", "value", "limit", "gate"], rows)


def public_address(url: str) -> str | None:
    """Host and path alone: a token may be in the user's part or the query. None for a folder."""
    if "://" not in url:
        short = re.fullmatch(r"(?:.*@)?([\w.-]+):([\w./~-]+)", url)  # as scp writes it
        return f"{short[1]}:{short[2]}" if short else None
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2]
    is_cut_in_the_password = "@" in parts.path + parts.query + parts.fragment
    return f"{parts.scheme}://{host}{parts.path}" if host and not is_cut_in_the_password else None


def _data(task: str) -> Iterator[tuple[str, ...]]:
    files = layout.of(task)
    simulated = store.output_hashes(store.LOCK.read_bytes()).get(files.simulated)
    yield code(files.simulated), "simulated", ", ".join(layout.SPLITS), code(simulated)
    splits = {name: files.own_recordings(name) for name in layout.OWN_SPLIT_NAMES}
    for path in (path for path in own_recordings() if layout.task_of(path) == task):
        md5 = yaml.safe_load(pointer_of(path).read_bytes())["outs"][0]["md5"]
        uses = ", ".join(name for name, paths in splits.items() if path in paths)
        yield code(path), "real", uses or "nothing: it has no labels", code(md5)


def _changes_table(changes: Sequence[Change]) -> str:
    rows = (
        (
            each.group,
            each.threshold or "the likeliest place",
            each.size,
            *map(each.format, (each.before, each.after, each.noise)),
            "**worse**" if each.worse else "",
        )
        for each in changes
    )
    header = ["recall of", "at", "cases", "that model", "this one", "noise", "verdict"]
    return table(header, rows)

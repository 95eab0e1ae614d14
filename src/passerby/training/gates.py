"""The limits that a model must keep, and the only way into `models/`."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256, write_json
from passerby.settings import Settings
from passerby.training import layout


@dataclass(frozen=True)
class Verdict:
    figure: str
    value: float | None
    bound: str
    limit: float
    passed: bool

    def __str__(self) -> str:
        value = "unmeasured" if self.value is None else f"{self.value:g}"
        return f"{self.figure} is {value} and must be {self.bound} {self.limit:g}"


def judge(figures: Mapping[str, float | None], limits: Settings) -> list[Verdict]:
    """A figure that could not be measured fails. With no test recordings of the user's own, the
    gates on them do not apply."""
    verdicts, has_own = [], any(name.startswith("own_") for name in figures)
    for name, limit in limits:
        side, figure = name.split("_", 1)
        if figure.startswith("own_") and not has_own:
            continue
        value = figures.get(figure)
        passed = value is not None and (value >= limit if side == "min" else value <= limit)
        bound = "at least" if side == "min" else "at most"
        verdicts.append(Verdict(figure, value, bound, limit, passed))
    return verdicts


def judge_ungated_model(task: str, limits: Settings) -> list[Verdict]:
    files = layout.of(task)
    digest = sha256(files.ungated_model)
    for record in (files.evaluation / "details.json", files.step_times):
        _require_same_model(record, digest)
    verdicts = judge(read_json(files.accuracy) | read_json(files.timing), limits)
    write_json(files.verdicts, {"model_sha256": digest, "verdicts": list(map(asdict, verdicts))})
    return verdicts


def read_verdicts(task: str) -> list[Verdict]:
    return [Verdict(**verdict) for verdict in read_json(layout.of(task).verdicts)["verdicts"]]


def require_passed(verdicts: Sequence[Verdict], task: str = "depth") -> None:
    files = layout.of(task)
    if failed := [str(verdict) for verdict in verdicts if not verdict.passed]:
        raise PasserbyError(
            f"gate failed: {'; '.join(failed)}.\n"
            f"{files.model} is unchanged. {files.report} shows the mistakes."
        )


def export_model(task: str) -> None:
    """Checks the verdicts again, since DVC can be told to run this stage alone."""
    files = layout.of(task)
    _require_same_model(files.verdicts, sha256(files.ungated_model))
    require_passed(read_verdicts(task), task)
    with atomically(files.model) as partial:
        shutil.copyfile(files.ungated_model, partial)


def _require_same_model(record: Path, digest: str) -> None:
    if read_json(record)["model_sha256"] != digest:
        raise PasserbyError(f"{record}: about another model. Run `dvc repro`.")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        raise PasserbyError(f"{path}: missing or damaged. Run `dvc repro`.") from None

"""The limits that a model must keep, and the only way into `models/`."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256, write_json
from passerby.training import layout
from passerby.training.parameters import GateSettings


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


def judge(figures: Mapping[str, float | None], limits: GateSettings) -> list[Verdict]:
    """A figure that could not be measured fails. With no test recordings of the user's own, the
    gates on them do not apply."""
    verdicts = []
    for name, limit in limits:
        side, figure = name.split("_", 1)
        if figure.startswith("own_") and "own_recall" not in figures:
            continue
        value = figures.get(figure)
        passed = value is not None and (value >= limit if side == "min" else value <= limit)
        bound = "at least" if side == "min" else "at most"
        verdicts.append(Verdict(figure, value, bound, limit, passed))
    return verdicts


def judge_ungated_model(limits: GateSettings) -> list[Verdict]:
    digest = sha256(layout.DEPTH.ungated_model)
    for record in (layout.DEPTH.evaluation / "details.json", layout.DEPTH.step_times):
        _require_same_model(record, digest)
    verdicts = judge(read_json(layout.DEPTH.accuracy) | read_json(layout.DEPTH.timing), limits)
    write_json(
        layout.DEPTH.verdicts, {"model_sha256": digest, "verdicts": list(map(asdict, verdicts))}
    )
    return verdicts


def read_verdicts(task: str) -> list[Verdict]:
    return [Verdict(**verdict) for verdict in read_json(layout.of(task).verdicts)["verdicts"]]


def require_passed(verdicts: Sequence[Verdict]) -> None:
    if failed := [str(verdict) for verdict in verdicts if not verdict.passed]:
        raise PasserbyError(
            f"gate failed: {'; '.join(failed)}.\n"
            f"{layout.DEPTH.model} is unchanged. {layout.DEPTH.report} shows the mistakes."
        )


def export_model() -> None:
    """Checks the verdicts again, since DVC can be told to run this stage alone."""
    _require_same_model(layout.DEPTH.verdicts, sha256(layout.DEPTH.ungated_model))
    require_passed(read_verdicts("depth"))
    with atomically(layout.DEPTH.model) as partial:
        shutil.copyfile(layout.DEPTH.ungated_model, partial)


def _require_same_model(record: Path, digest: str) -> None:
    if read_json(record)["model_sha256"] != digest:
        raise PasserbyError(f"{record}: about another model. Run `dvc repro`.")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        raise PasserbyError(f"{path}: missing or damaged. Run `dvc repro`.") from None

"""Two models on today's test recordings. The real ones are judged apart from the simulated."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypeVar

import pandas as pd
from tqdm import tqdm

from passerby.errors import PasserbyError
from passerby.model import Model
from passerby.promotion.bootstrap import Change, Result, compare, compare_places
from passerby.recordings.labels import read_labels
from passerby.recordings.scans import ScanRecording
from passerby.training import layout
from passerby.training.laser.samples import people_in
from passerby.training.matching import FanOut, judge_model
from passerby.training.parameters import Parameters
from passerby.training.places.evaluation import judge_places

_RECORDINGS_A_PROCESS = 8  # fewer would not repay its start
_MAX_PROCESSES = 8
_Judged = TypeVar("_Judged")


@dataclass(frozen=True)
class Comparison:
    task: str
    rival: str
    changes: Mapping[str, Sequence[Change]]  # by test set; none if the models are one

    def require_no_worse(self) -> None:
        files = layout.of(self.task)
        for test_set, changes in self.changes.items():
            if worse := [change for change in changes if change.worse]:
                more = f"; and {len(worse) - 2} more figures" if len(worse) > 2 else ""
                raise PasserbyError(
                    f"{files.model}: worse than {self.rival} on the {test_set} test recordings: "
                    f"{'; '.join(map(str, worse[:2]))}{more}.\n"
                    f"Train a better one. {files.report} shows its mistakes."
                )


def compare_models(
    task: str, model: bytes, rivals: Mapping[str, bytes], parameters: Parameters
) -> list[Comparison]:
    files = layout.of(task)
    trial_on: type[_Trial[Any]] = _PlaceTrial if task == "places" else _DetectorTrial
    test_sets = {"real": files.own_recordings("test"), "simulated": files.recordings("test")}
    changes: dict[str, dict[str, list[Change]]] = {name: {} for name in rivals}
    others = {name: rival for name, rival in rivals.items() if rival != model}
    for kind, recordings in test_sets.items():
        if recordings and others:
            trial = trial_on(task, recordings, parameters)
            with _as_file(str(files.model), model) as path:
                after = trial.judge(path, _fan_out(str(files.model), parameters))
            for name, rival in others.items():
                with _as_file(name, rival) as path:
                    before = trial.judge(path, _fan_out(name, parameters))
                changes[name][kind] = trial.compare(before, after)
    return [Comparison(task, name, changes[name]) for name in rivals]


@dataclass(frozen=True)
class _Trial(ABC, Generic[_Judged]):
    task: str
    recordings: Sequence[Path]
    parameters: Parameters

    @abstractmethod
    def judge(self, model: Path, fan_out: FanOut) -> _Judged: ...

    @abstractmethod
    def compare(self, before: _Judged, after: _Judged) -> list[Change]: ...


class _DetectorTrial(_Trial[Result]):
    def judge(self, model: Path, fan_out: FanOut) -> Result:
        threshold = Model(model, self.task).metadata.threshold
        outcome = judge_model(model, self.recordings, self.parameters.protocol, fan_out)
        return Result(outcome, threshold)

    def compare(self, before: Result, after: Result) -> list[Change]:
        rows = [(str(path), *frame) for path in self.recordings for frame in self._frames(path)]
        frames = pd.DataFrame(rows, columns=["recording", "frame", "whole"])
        parameters = self.parameters
        groups = parameters.laser.evaluate if self.task == "laser" else parameters.evaluate
        return compare(before, after, frames, parameters.protocol.fppi, groups)

    def _frames(self, recording: Path) -> list[tuple[int, bool]]:
        if self.task == "laser":
            return [
                (scan.number, whole)
                for scan, labels, whole in people_in(ScanRecording(recording))
                if labels is not None
            ]
        return [(frame, True) for frame in sorted(read_labels(recording / "labels.csv"))]


class _PlaceTrial(_Trial[pd.DataFrame]):
    def judge(self, model: Path, fan_out: FanOut) -> pd.DataFrame:
        return judge_places(model, self.recordings, self.parameters.places.evaluate, fan_out)

    def compare(self, before: pd.DataFrame, after: pd.DataFrame) -> list[Change]:
        return compare_places(before, after)


def _fan_out(name: str, parameters: Parameters) -> FanOut:
    cores = parameters.workers or min(len(os.sched_getaffinity(0)), _MAX_PROCESSES)

    def fan_out(function: Callable[[Any], Any], items: Sequence[Any], _title: str) -> list[Any]:
        processes = min(cores, len(items) // _RECORDINGS_A_PROCESS)
        with ProcessPoolExecutor(max(processes, 1), get_context("spawn")) as pool:
            results = pool.map(function, items) if processes > 1 else map(function, items)
            return list(tqdm(results, name, len(items), unit="recording", disable=None))

    return fan_out


@contextmanager
def _as_file(name: str, model: bytes) -> Iterator[Path]:
    """Which errors call by `name`."""
    with TemporaryDirectory(prefix="passerby-") as folder:
        path = Path(folder, "model.onnx")
        path.write_bytes(model)
        try:
            yield path
        except PasserbyError as error:
            raise PasserbyError(str(error).replace(str(path), name)) from None

"""Two models on today's test recordings. The real ones are judged apart from the simulated."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from tqdm import tqdm

from passerby.errors import PasserbyError
from passerby.model import Model
from passerby.promotion.bootstrap import Change, Result, compare
from passerby.recordings.labels import read_labels
from passerby.training import layout
from passerby.training.matching import judge_model
from passerby.training.parameters import Parameters

_RECORDINGS_A_PROCESS = 8  # fewer would not repay its start
_MAX_PROCESSES = 8


@dataclass(frozen=True)
class Comparison:
    rival: str
    changes: Mapping[str, Sequence[Change]]  # by test set; none if the models are one

    def require_no_worse(self) -> None:
        for test_set, changes in self.changes.items():
            if worse := [change for change in changes if change.worse]:
                more = f"; and {len(worse) - 2} more figures" if len(worse) > 2 else ""
                raise PasserbyError(
                    f"{layout.DEPTH.model}: worse than {self.rival} on the {test_set} test recordings: "
                    f"{'; '.join(map(str, worse[:2]))}{more}.\n"
                    f"Train a better one. {layout.DEPTH.report} shows its mistakes."
                )


def compare_models(
    model: bytes, rivals: Mapping[str, bytes], parameters: Parameters
) -> list[Comparison]:
    test_sets = {
        "real": layout.DEPTH.own_recordings("test"),
        "simulated": layout.DEPTH.recordings("test"),
    }
    changes: dict[str, dict[str, list[Change]]] = {name: {} for name in rivals}
    others = {name: rival for name, rival in rivals.items() if rival != model}
    for kind, recordings in test_sets.items():
        if recordings and others:
            frames = _labelled_frames(recordings)
            after = _judge(str(layout.DEPTH.model), model, recordings, parameters)
            for name, rival in others.items():
                before = _judge(name, rival, recordings, parameters)
                changes[name][kind] = compare(
                    before, after, frames, parameters.protocol.fppi, parameters.evaluate
                )
    return [Comparison(name, changes[name]) for name in rivals]


def _labelled_frames(recordings: Sequence[Path]) -> pd.DataFrame:
    rows = [(str(each), n) for each in recordings for n in sorted(read_labels(each / "labels.csv"))]
    return pd.DataFrame(rows, columns=["recording", "frame"])


def _judge(name: str, model: bytes, recordings: Sequence[Path], parameters: Parameters) -> Result:
    cores = parameters.workers or min(len(os.sched_getaffinity(0)), _MAX_PROCESSES)
    processes = min(cores, len(recordings) // _RECORDINGS_A_PROCESS)

    def fan_out(function: Callable[[Any], Any], items: Sequence[Any], _title: str) -> list[Any]:
        with ProcessPoolExecutor(max(processes, 1), get_context("spawn")) as pool:
            results = pool.map(function, items) if processes > 1 else map(function, items)
            return list(tqdm(results, name, len(items), unit="recording", disable=None))

    with TemporaryDirectory(prefix="passerby-") as folder:
        path = Path(folder, layout.DEPTH.model.name)
        path.write_bytes(model)
        try:
            threshold = Model(path, "depth").metadata.threshold
            return Result(judge_model(path, recordings, parameters.protocol, fan_out), threshold)
        except PasserbyError as error:
            raise PasserbyError(str(error).replace(str(path), name)) from None

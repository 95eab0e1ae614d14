"""Whether a known frame gives the known people on this CPU, and soon enough."""

import math
import statistics
import timeit
from pathlib import Path

from passerby.depth.detector import Detector
from passerby.errors import PasserbyError
from passerby.recordings.labels import read_labels
from passerby.recordings.opening import open_recording

_KNOWN = Path(__file__).with_name("known")  # one frame of the simulated example
_NEAR_M = 0.3
_MISTAKES_ALLOWED = 1  # a good model may differ from the labels; a broken one does so grossly
_ROUNDS = 30


def self_test(model: Path | None, budget_ms: float) -> str:
    recording = open_recording(_KNOWN)
    (frame,) = recording
    known = read_labels(_KNOWN / "labels.csv")[frame.number]
    detect = Detector(recording.camera, model)
    people = detect(frame.depth)
    found = sum(
        any(math.dist((label.x, label.y), (each.x, each.y)) < _NEAR_M for each in people)
        for label in known
    )
    invented = max(len(people) - found, 0)
    result = f"{found} of the known frame's {len(known)} people found, and {invented} invented"
    if len(known) - found + invented > _MISTAKES_ALLOWED:
        raise PasserbyError(f"{result}. The model or the libraries are broken: replace them.")
    seconds = timeit.repeat(lambda: detect(frame.depth), number=1, repeat=_ROUNDS)
    median_ms = statistics.median(seconds) * 1e3
    if median_ms > budget_ms:
        raise PasserbyError(
            f"a frame takes {median_ms:.1f} ms, and the budget is {budget_ms:g} ms. "
            "Free a core, or give a larger --budget-ms if fewer frames a second will do."
        )
    return f"{result}, in {median_ms:.1f} ms a frame"

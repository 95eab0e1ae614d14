"""Whether known readings give the known answers on this CPU, and soon enough."""

import math
import statistics
import timeit
from pathlib import Path

from passerby.depth.detector import Detector
from passerby.errors import PasserbyError
from passerby.laser.detector import LaserDetector
from passerby.model import Model
from passerby.places.labeller import PlaceLabeller
from passerby.recordings.labels import read_labels
from passerby.recordings.opening import open_recording
from passerby.release import drawn

_KNOWN = Path(__file__).with_name("known")  # one frame of the simulated example
_NEAR_M = 0.3
_MISTAKES_ALLOWED = 1  # a good model may differ from the labels; a broken one does so grossly
_ROUNDS = 30
_BROKEN = "The model or the libraries are broken: replace them."


def self_test(path: Path | None, budget_ms: float) -> str:
    """The model at `path` takes the place of the bundled one of its task."""
    given = {model.metadata.task: model for model in ([Model(path)] if path else [])}
    results = (
        _test_depth(given.get("depth"), budget_ms),
        _test_laser(given.get("laser")),
        _test_places(given.get("places")),
    )
    return "; ".join(results)


def _test_laser(model: Model | None) -> str:
    people = LaserDetector(model=model)(drawn.room_with_a_person())
    found = any(abs(complex(each.x, each.y) - drawn.PERSON) < _NEAR_M for each in people)
    invented = len(people) - found
    result = f"the known scan's person {'found' if found else 'missed'}, and {invented} invented"
    if not found or invented > _MISTAKES_ALLOWED:
        raise PasserbyError(f"with the laser model, {result}. {_BROKEN}")
    return result


def _test_places(model: Model | None) -> str:
    """Buildings differ in what they call a corridor, but nowhere is one a doorway."""
    place = PlaceLabeller(model=model)(drawn.corridor())
    result = f"the known corridor called a {place.name}"
    if place.name == "doorway":
        raise PasserbyError(f"with the place model, {result}. {_BROKEN}")
    return result


def _test_depth(model: Model | None, budget_ms: float) -> str:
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
        raise PasserbyError(f"{result}. {_BROKEN}")
    seconds = timeit.repeat(lambda: detect(frame.depth), number=1, repeat=_ROUNDS)
    median_ms = statistics.median(seconds) * 1e3
    if median_ms > budget_ms:
        raise PasserbyError(
            f"a frame takes {median_ms:.1f} ms, and the budget is {budget_ms:g} ms. "
            "Free a core, or give a larger --budget-ms if fewer frames a second will do."
        )
    return f"{result}, in {median_ms:.1f} ms a frame"

"""People in one scan."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.laser.features import beam_speeds, describe
from passerby.laser.history import History
from passerby.laser.kernels.pairs import pair, vote
from passerby.laser.segments import segment
from passerby.laser.settings import LaserSettings, PairSettings
from passerby.model import Model, load_model
from passerby.people import People, Person
from passerby.sensors.laser import FEWEST_RETURNS, Laser, as_scan
from passerby.sensors.readings import Scan


class LaserDetector:
    """Finds people by their legs, in the laser's frame. Threads may share one.

    `model` is an ONNX file from the pipeline; by default the bundled one. `min_score` replaces
    the model's own threshold. A scan with a stamp is compared with those before it, which finds
    more of the people who walk: so give each laser its own detector, and its scans in order.
    """

    def __init__(
        self,
        laser: Laser | None = None,
        model: str | PathLike[str] | Model | None = None,
        min_score: float | None = None,
    ) -> None:
        self._laser, self._model = laser, load_model("laser", model)
        self._settings = self._model.settings(LaserSettings)
        self.min_score = self._model.threshold(min_score)
        self._before: Scan | None = None
        self._history = self._settings.history and History(self._settings.history)

    def __call__(
        self,
        ranges: ArrayLike | Scan,
        lap: Callable[[str], None] = lambda _: None,
        *,
        stamp: float | None = None,
    ) -> People:
        """`ranges` are the laser's, in metres, and `stamp` is in seconds. A `Scan` brings its own
        angles and stamp."""
        scan, settings, speeds = as_scan(ranges, self._laser), self._settings, None
        scan = scan if stamp is None else replace(scan, stamp=stamp)
        segments = segment(scan, settings.segments)
        lap("segments")
        if settings.features.speed:
            speeds, self._before = beam_speeds(scan, self._before), scan
        features = describe(segments, settings.features, speeds)
        lap("features")
        answers = self._model.run("answers", (2, 4), features=features)
        lap("classifier")
        if self._history and scan.stamp is not None:
            self._history.revise(segments, scan.stamp, answers)
        lap("history")
        people = pair_legs(segments.centres, answers, settings.pairs, self.min_score)
        people.blind = len(segments.points) < FEWEST_RETURNS
        lap("people")
        return people


def pair_legs(
    centres: NDArray[np.complex128],
    answers: NDArray[np.float32],
    settings: PairSettings,
    min_score: float,
) -> People:
    legs = np.empty((len(centres), 3))
    vote(centres, answers, legs)
    legs = legs.take(answers[:, 0].argsort(kind="stable"), axis=0)
    count = pair(legs, settings.stride_m, settings.body_m, min_score)
    return People([Person.from_legs(*leg) for leg in legs[:count].tolist()])

"""People in one scan."""

from collections.abc import Callable
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.laser.features import beam_speeds, describe
from passerby.laser.kernels.pairs import pair, vote
from passerby.laser.segments import segment
from passerby.laser.settings import LaserSettings, PairSettings
from passerby.model import Model, load_model
from passerby.people import People, Person
from passerby.sensors.laser import Laser, as_scan
from passerby.sensors.readings import Scan

_FEWEST_RETURNS = 3


class LaserDetector:
    """Finds people by their legs, in the laser's frame. Threads may share one.

    `model` is an ONNX file from the pipeline; by default the bundled one. `min_score` replaces
    the model's own threshold. A model that uses speed compares each scan with the one before.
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

    def __call__(
        self, ranges: ArrayLike | Scan, lap: Callable[[str], None] = lambda _: None
    ) -> People:
        """`ranges` are the laser's, in metres. A `Scan` brings its own angles."""
        scan, settings, speeds = as_scan(ranges, self._laser), self._settings, None
        segments = segment(scan, settings.segments)
        lap("segments")
        if settings.features.speed:
            speeds, self._before = beam_speeds(scan, self._before), scan
        features = describe(segments, settings.features, speeds)
        lap("features")
        answers = self._model.run("answers", (2, 4), features=features)
        lap("classifier")
        people = pair_legs(segments.centres(), answers, settings.pairs, self.min_score)
        people.blind = len(segments.points) < _FEWEST_RETURNS
        lap("people")
        return people


def pair_legs(
    centres: NDArray[np.complex128],
    answers: NDArray[np.float32],
    settings: PairSettings,
    min_score: float,
) -> People:
    legs = np.empty((len(centres), 3))
    vote(centres.view(np.float64).reshape(-1, 2), answers, legs)
    legs = legs.take(answers[:, 0].argsort(kind="stable"), axis=0)
    count = pair(legs, settings.stride_m, settings.body_m, min_score)
    return People([Person.from_legs(*leg) for leg in legs[:count].tolist()])

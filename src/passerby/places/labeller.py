"""The place of one scan."""

import math
from dataclasses import dataclass
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.errors import PasserbyError
from passerby.model import Model, load_model
from passerby.places.features import describe
from passerby.places.settings import BEAMS, PlaceSettings
from passerby.sensors.laser import OUT_OF_VIEW, Laser, as_scan, whole_turn
from passerby.sensors.readings import Scan

_WIDEST_GAP_DEG = 60
_LEAST_SWEEP_DEG = 350


@dataclass(frozen=True)
class Place:
    name: str  # room, corridor, doorway or hallway
    score: float


class PlaceLabeller:
    """Answers "where am I?" from one scan that goes all round. Threads may share one.

    `model` is an ONNX file from the pipeline; by default the bundled one.
    """

    def __init__(
        self, laser: Laser | None = None, model: str | PathLike[str] | Model | None = None
    ) -> None:
        self._laser, self._model = laser, load_model("places", model)
        self.settings = self._model.settings(PlaceSettings)
        self.names = self._model.metadata.classes

    def __call__(self, ranges: ArrayLike | Scan) -> Place:
        """Raises PasserbyError for a scan that shows too little to tell."""
        (chances,) = self.chances(_all_round(as_scan(ranges, self._laser))[None])
        return Place(self.names[chances.argmax()], float(chances.max()))

    def chances(self, ranges: NDArray[np.float32]) -> NDArray[np.float32]:
        """Of each of `names`, for rows of 360 beams with no gaps."""
        return self._model.run("answers", features=describe(ranges, self.settings))


def _all_round(scan: Scan) -> NDArray[np.float32]:
    ranges = whole_turn(scan).ranges
    sweep = 360 * float(np.mean(ranges != OUT_OF_VIEW))
    if sweep < _LEAST_SWEEP_DEG:
        raise PasserbyError(
            f"the scan sweeps {sweep:.0f}°, and a place is told from all round. Merge the robot's "
            "scanners into one 360° scan, or look the robot's position up with `passerby places`."
        )
    returned = np.flatnonzero(ranges > 0)
    gaps = np.diff(returned, append=returned[:1] + len(ranges)) - 1
    widest = 360 * gaps.max() / len(ranges) if len(returned) else 360
    if widest > _WIDEST_GAP_DEG:
        raise PasserbyError(
            f"the scan has no return over {widest:.0f}°, and a place is told from all round. "
            "Check that nothing covers the scanner, and that the walls are within its range."
        )
    ranges = fill_gaps(np.where(ranges > 0, ranges, np.float32(math.nan))[None])[0]
    beams = _landmark(ranges) + np.rint(np.arange(BEAMS) * len(ranges) / BEAMS).astype(int)
    return np.asarray(ranges.take(beams, mode="wrap"))


def fill_gaps(ranges: NDArray[np.float32]) -> NDArray[np.float32]:
    """A beam with no return takes the further of the returns to either side. That is right for a
    dark patch of wall, and the least that can be said of a corridor's far end."""
    beams, twice = ranges.shape[1], np.hstack([ranges, ranges])

    def held(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        last = np.maximum.accumulate(np.where(rows > 0, np.arange(2 * beams), 0), axis=1)
        return np.take_along_axis(rows, last[:, beams:], axis=1)

    return np.asarray(np.maximum(held(twice), held(twice[:, ::-1])[:, ::-1]))


def _landmark(ranges: NDArray[np.float32]) -> int:
    """The nearest beam. What follows each settles a tie, so turning the scan changes nothing."""
    nearest = np.flatnonzero(ranges == ranges.min())
    probes = np.unique(np.geomspace(1, len(ranges), 64).astype(int))
    following = ranges.take(nearest + probes[:, None], mode="wrap")
    return int(nearest[np.lexsort(following)[0]])

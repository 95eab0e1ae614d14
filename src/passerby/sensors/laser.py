"""A 2D laser, and its scans laid out round a whole turn."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.errors import PasserbyError
from passerby.sensors.kernels.limits import keep_within
from passerby.sensors.readings import Scan

MAX_BEAMS = 36_000
FEWEST_RETURNS = 3  # or the scan is blind
OUT_OF_VIEW = 0.0
_FINEST, _COARSEST = math.tau / MAX_BEAMS, math.radians(5)
_NEAREST_M, _FURTHEST_M = 0.020001, 999.9999  # from 2 cm down and 1 km up, a range is a code
_TINIEST, _HUGEST = 1e-45, 3.4e38  # of the positive floats that a scan holds
_SEAM = math.radians(5)  # a scanner that lacks no more of the turn just has no return there
_MOST_TURNS = 1.25


@dataclass(frozen=True)
class Laser:
    """As in a LaserScan message: radians, anticlockwise from straight ahead, and metres."""

    angle_min: float
    angle_increment: float
    range_min: float = 0.0
    range_max: float = math.inf

    def __post_init__(self) -> None:
        if not (math.isfinite(self.angle_min) and math.isfinite(self.angle_increment)):
            raise PasserbyError("the scan's angles are not numbers. Check what publishes it.")

    def returns(self, ranges: ArrayLike) -> NDArray[np.float32]:
        """Anything outside the scanner's own limits is no return (REP 117), and becomes NaN."""
        metres = _row_of(ranges)
        low = self.range_min if self.range_min > _TINIEST else _TINIEST
        high = self.range_max if 0 < self.range_max < _HUGEST else _HUGEST
        returns = np.empty(len(metres), np.float32)
        keep_within(metres, low, high, returns)
        return returns


def _row_of(ranges: ArrayLike) -> NDArray[np.float32]:
    if type(ranges) is np.ndarray and ranges.dtype == np.float32 and ranges.ndim == 1:
        return ranges
    try:
        with np.errstate(over="ignore"):
            metres = np.asarray(ranges).astype(np.float32, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        metres = np.empty((0, 0), np.float32)
    if metres.ndim != 1:
        raise PasserbyError("the ranges are not a row of numbers. Give one for each beam.")
    return metres


def as_scan(reading: Scan | ArrayLike, laser: Laser | None = None) -> Scan:
    if isinstance(reading, Scan):
        ranges = _row_of(reading.ranges)
        return reading if ranges is reading.ranges else replace(reading, ranges=ranges)
    if laser is None:
        raise PasserbyError("bare ranges have no angles. Give a Laser first, or pass a Scan.")
    return Scan(0, None, laser.returns(reading), laser.angle_min, laser.angle_increment)


class Turn(NamedTuple):
    """Anticlockwise, and the last beam is next to the first. NaN is no return, and the part of
    the turn that the scanner does not sweep is `OUT_OF_VIEW`."""

    ranges: NDArray[np.float32]
    first_angle: float
    step: float


def whole_turn(scan: Scan) -> Turn:
    check_angles(scan)
    step = abs(scan.angle_step)
    beams = round(math.tau / step)
    swept, first = scan.ranges, scan.first_angle
    if scan.angle_step < 0:
        swept, first = swept[::-1], first - step * (len(swept) - 1)
    swept = swept[:beams]  # many drivers give the first beam again as the last
    unswept = OUT_OF_VIEW if (beams - len(swept)) * step > _SEAM else math.nan
    ranges = np.empty(beams, np.float32)
    keep_within(_row_of(swept), _NEAREST_M, _FURTHEST_M, ranges)
    ranges[len(swept) :] = unswept
    return Turn(ranges, first, step)


def check_angles(scan: Scan) -> None:
    step = abs(scan.angle_step)
    span = step * len(scan.ranges)
    usable = 0.999 * _FINEST <= step <= 1.001 * _COARSEST and span <= _MOST_TURNS * math.tau
    if not (usable and math.isfinite(scan.first_angle)):
        raise PasserbyError(
            f"the scan's {len(scan.ranges)} beams are {math.degrees(step):g}° apart. Give angles "
            "in radians, with beams from 0.01° to 5° apart that sweep one turn at most."
        )


def points_of(scan: Scan) -> NDArray[np.complex128]:
    """The returns, as x + iy."""
    beams = np.flatnonzero(np.isfinite(scan.ranges))
    angles = scan.first_angle + scan.angle_step * beams
    return np.asarray(scan.ranges[beams] * np.exp(1j * angles))

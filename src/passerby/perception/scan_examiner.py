"""Whether a laser's scans are fit for detection."""

import math

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.perception.problems import NO_FRAMES, Problem
from passerby.perception.pulse import SUSPECT, Tally
from passerby.sensors.laser import FEWEST_RETURNS, check_angles
from passerby.sensors.pose import Placement
from passerby.sensors.readings import Scan

_NEAR_M, _MEDIAN_M = 20, 50  # a scan with next to nothing nearer, and most further, is no room's
_MEDIAN_MM = 800
_ASKEW_DEG, _TILTED_DEG = 5, 15
_HIP_M = 0.8

BLIND_SCAN = Problem(
    "blind", "a scan has next to no returns. Check that nothing covers the laser.", False
)
_NO_RETURNS = Problem(
    "empty",
    "no scan has returns. Check that the laser is running and uncovered, and that its ranges are "
    "in metres, between range_min and range_max.",
    True,
)
_FROZEN = Problem(
    "frozen",
    f"the stream may be frozen: {SUSPECT} scans in a row are the same, with none of a laser's "
    "noise. Unless it is simulated, restart the laser's driver.",
    False,
)


class ScanExaminer:
    """Serves one laser."""

    def __init__(self) -> None:
        self._tally = Tally()
        self._in_metres = False  # once seen, an open field does not put it in doubt

    def __call__(self, scan: Scan) -> tuple[Problem, ...]:
        returns = scan.ranges[np.isfinite(scan.ranges)]
        if len(returns) < FEWEST_RETURNS:
            self._tally.add(None)
            return (BLIND_SCAN,)
        frozen = _FROZEN if self._tally.add(scan.ranges.tobytes()) >= SUSPECT else None
        found = _check_angles(scan), self._check_unit(returns), _check_mount(scan.placement), frozen
        return tuple(filter(None, found))

    def conclude(self) -> tuple[Problem, ...]:
        """The problems of the stream as a whole, once it has ended."""
        if not self._tally.frames:
            return (NO_FRAMES,)
        return (_NO_RETURNS,) if self._tally.all_blind else ()

    def _check_unit(self, returns: NDArray[np.float32]) -> Problem | None:
        if self._in_metres:
            return None
        near, median = np.sort(returns)[[len(returns) // 20, len(returns) // 2]]
        if near < _NEAR_M or median < _MEDIAN_M:
            self._in_metres = True
            return None
        unit = "millimetres" if median > _MEDIAN_MM else "centimetres"
        cause = f"the scan's median range is {median:.0f}, so it is probably in {unit}"
        return Problem("wrong_unit", f"{cause}. Have the driver give metres.", True)


def _check_angles(scan: Scan) -> Problem | None:
    try:
        check_angles(scan)
    except PasserbyError as error:
        return Problem("wrong_angles", str(error), True)
    return None


def _check_mount(at: Placement) -> Problem | None:
    """Upside down is level too."""
    if at.to_base is None:
        return None
    fix = f"Use another laser, or correct the transform from {at.base_id} to {at.frame_id}."
    tilt = math.degrees(math.acos(min(abs(at.to_base[2, 2]), 1)))
    if tilt > _ASKEW_DEG:
        cause = f"TF has the laser {tilt:.0f}° from level, so its beams pass over or under legs."
        return Problem("not_level", f"{cause} {fix}", tilt > _TILTED_DEG)
    if (height := at.to_base[2, 3]) > _HIP_M:
        cause = f"TF has the laser {height:.2f} m up, and people are found by their legs."
        return Problem("too_high", f"{cause} {fix}", False)
    return None

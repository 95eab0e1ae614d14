"""Whether depth is in the unit that its camera states."""

from collections.abc import Callable
from functools import partial

import numpy as np

from passerby.perception.problems import Problem
from passerby.sensors.floor_planes import Plane, Sketch, alike
from passerby.sensors.floor_search import HEIGHTS_M, Claim, Floor, choose_floor, possible_floors

# The commonest first, since without a mount 0.2 mm cannot be told from 0.25.
_UNITS = {
    0.001: "millimetres",
    0.0002: "TUM's 5,000 to the metre",
    0.0001: "tenths of a millimetre",
    0.00025: "quarters of a millimetre",
    0.01: "centimetres",
}
_USUAL_MEDIANS_M = 1.2, 3.5
_LIKELY_MEDIANS_M = 0.7, 7.0


def is_life_size(floor: Floor | None, claim: Claim | None) -> bool:
    """Whether someone stands on the floor, or it is as far from the lens as was claimed."""
    if floor is None:
        return False
    return floor.stood_on or (claim is not None and alike(floor.plane, claim.plane))


def check_unit(
    sketch: Sketch,
    unit_m: float,
    floor: Floor | None,
    claim: Claim | None,
    witness: Callable[[float, Plane], bool],
) -> Problem | None:
    """`floor` is what the stated unit has given. `witness` takes a unit before the plane."""
    depths = np.sort(sketch.surfels[:, 2])
    near, median, far = (float(depths[int(share * len(depths))]) for share in (0.05, 0.5, 0.95))
    if _USUAL_MEDIANS_M[0] < median < _USUAL_MEDIANS_M[1]:
        return None
    least, most = _LIKELY_MEDIANS_M
    others = [
        other
        for other in _UNITS
        if least < median * other / unit_m < most and not 0.5 < other / unit_m < 2
    ]
    support = {
        other: _support(sketch, other / unit_m, floor, claim, partial(witness, other))
        for other in others
    }
    if any(support.values()):
        return _wrong_unit(median, unit_m, max(support, key=support.__getitem__))
    if floor is None and (near > 8 or median > 20 or far < 0.15):
        return _wrong_unit(median, unit_m, others[0] if others else None)
    return None


def _support(
    sketch: Sketch,
    factor: float,
    floor: Floor | None,
    claim: Claim | None,
    witness: Callable[[Plane], bool],
) -> float:
    """How many signs there are that the depths should be `factor` times what they are."""
    scaled = sketch.scaled(factor)
    found = choose_floor(scaled, possible_floors(scaled), None, witness)
    if found is None:
        return 0
    as_claimed = 0.0
    if claim and alike(found.plane, claim.plane):
        as_claimed = 2 - abs(found.plane[3] - claim.plane[3])
    out_of_reach = not HEIGHTS_M[0] * 2 < found.plane[3] / factor < HEIGHTS_M[1]
    only_floor = found.strong and floor is None and out_of_reach
    return as_claimed + found.stood_on + only_floor


def _wrong_unit(median_m: float, unit_m: float, likely: float | None) -> Problem:
    cause = f"with a depth unit of {unit_m:g} m the scene is {median_m:.3g} m away"
    if likely is None:
        fix = "Give the metres in one step of a pixel: --depth-unit, or `depth_unit_m` in the YAML."
        return Problem("wrong_unit", f"{cause}, which no depth camera sees. {fix}", True)
    return Problem(
        "wrong_unit",
        f"{cause}, and the wrong size. The unit is probably {_UNITS[likely]}: "
        f"give --depth-unit {likely:g}, or `depth_unit_m: {likely:g}` in the YAML.",
        True,
    )

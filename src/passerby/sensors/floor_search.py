"""Which of a frame's planes is the floor, if that can be told."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from passerby.sensors.floor_cues import log_odds
from passerby.sensors.floor_planes import (
    Plane,
    Sketch,
    pitch_deg,
    roll_deg,
    tilt_between,
)
from passerby.sensors.kernels.planes import refine

# Whether someone would be standing on a plane, if it were the floor.
Witness = Callable[[Plane], bool]

HEIGHTS_M = 0.15, 3.2
_PITCHES_DEG = -40, 70
_WALLS_RAD = 0.025  # how far from upright walls appear to lean

# All in log-odds.
_FLOOR_LIKE = 0.0
_STRONG = 3.0
_LEAD = 2.0
_USUAL_WAY_UP = 2.0  # no more than the lead, so it breaks ties and never overrules what is seen
_AS_CLAIMED = 7.0
_STOOD_ON = 5.0
_TABLE_SIZED = -6.5


@dataclass(frozen=True)
class Claim:
    """Where the user or TF puts the floor. The real one may be up to `lower_m` further down."""

    plane: Plane
    lower_m: float = 0.0

    def allows(self, plane: Plane) -> bool:
        lower = plane[3] - self.plane[3]
        return bool(-0.15 < lower < 0.15 + self.lower_m) and tilt_between(plane, self.plane) < 6


@dataclass(frozen=True)
class Floor:
    plane: Plane
    looks: float  # the log-odds from its shape and surroundings
    claimed: bool = False
    stood_on: bool = False
    presumed: bool = False  # it has won only by the camera's being the usual way up

    @property
    def evidence(self) -> float:
        return self.looks + _AS_CLAIMED * self.claimed + _STOOD_ON * self.stood_on

    @property
    def strong(self) -> bool:
        return self.evidence >= _STRONG and not self.presumed


def could_be_floor(plane: Plane) -> bool:
    (lowest, highest), (up, down) = HEIGHTS_M, _PITCHES_DEG
    return bool(lowest < plane[3] < highest) and up < pitch_deg(plane) < down


def possible_floors(sketch: Sketch, claim: Claim | None = None) -> list[Floor]:
    if not any(map(could_be_floor, sketch.planes)):
        return []
    return [
        Floor(
            plane,
            looks + (_TABLE_SIZED if _table_sized(sketch, plane) else 0),
            claim is not None and claim.allows(plane),
        )
        for plane, looks in zip(sketch.planes, log_odds(sketch, sketch.planes), strict=True)
        if could_be_floor(plane) and looks > -12
    ]


def choose_floor(
    sketch: Sketch, floors: list[Floor], claim: Claim | None, witness: Witness | None
) -> Floor | None:
    """The one that looks like a floor, and clearly more so than any other."""

    def belief(floor: Floor) -> float:
        return floor.evidence + _way_up(floor.plane, claim)

    floors = sorted(floors, key=belief, reverse=True)
    if witness and floors and not floors[0].claimed:
        least = max(floors[0].evidence, _FLOOR_LIKE) - _STOOD_ON - _LEAD
        heard = [f.evidence > least and rank < 3 for rank, f in enumerate(floors)]
        floors = [
            replace(floor, stood_on=asked and witness(floor.plane))
            for floor, asked in zip(floors, heard, strict=True)
        ]
        floors.sort(key=belief, reverse=True)
    if not floors or floors[0].evidence < _FLOOR_LIKE:
        return None
    best, *rivals = floors
    if any(belief(best) - belief(rival) < _LEAD for rival in rivals):
        return None
    presumed = any(best.evidence - rival.evidence < _LEAD for rival in rivals)
    plane = _polished(sketch, best.plane)
    return replace(best, plane=plane, presumed=presumed) if could_be_floor(plane) else None


def _polished(sketch: Sketch, plane: Plane) -> Plane:
    """Fitted to all its points. A narrow strip of floor does not fix its own tilt, so it is also
    drawn to be square with the walls."""
    plane = refine(sketch.surfels, plane, 0.3, 1)
    walls = [other for other in sketch.planes if abs(tilt_between(plane, other) - 90) < 8]
    sizes = np.array([sketch.share_on(wall) for wall in walls])
    if not walls or not len(points := sketch.on(plane)):
        return plane
    normals = np.array(walls)[:, :3] * np.minimum(sizes / 0.05, 5)[:, None]
    up = np.linalg.solve(np.eye(3) + normals.T @ normals, plane[:3])
    up /= np.linalg.norm(up)
    square = refine(sketch.surfels, np.append(up, -up @ points.mean(axis=0)), _WALLS_RAD, 1)
    return square if len(sketch.on(square)) > 0.8 * len(points) else plane


def _way_up(plane: Plane, claim: Claim | None) -> float:
    if claim:
        return _USUAL_WAY_UP if tilt_between(plane, claim.plane) < 35 else 0
    return _USUAL_WAY_UP if abs(roll_deg(plane)) < 30 else 0


def _table_sized(sketch: Sketch, plane: Plane) -> bool:
    """With the floor hidden, nothing else tells a table top from it."""
    if plane[3] > 1.3:
        return False
    ranges_squared = (sketch.on(plane) ** 2).sum(axis=1) - plane[3] ** 2
    return bool(np.count_nonzero(ranges_squared > 2.0**2) <= 0.03 * len(ranges_squared))

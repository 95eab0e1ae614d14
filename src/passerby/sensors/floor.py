"""The floor, found and then followed from frame to frame."""

import math
from dataclasses import replace

import numpy as np

from passerby.sensors.floor_planes import MIN_SURFELS, Plane, Sketch, alike, tilt_between
from passerby.sensors.floor_search import (
    Claim,
    Floor,
    Witness,
    choose_floor,
    could_be_floor,
    possible_floors,
)
from passerby.sensors.kernels.planes import refine
from passerby.sensors.pose import Transform

NO_FLOOR = "no floor can be told from the walls and furniture in view."

# Between two frames a camera tilts far more easily than it rises.
_TILT_RAD = math.radians(1.5)
_RISE_M = 0.007
_NOISE = 0.3  # a smaller gap is not followed, so a camera at rest keeps one mount
# In frames. A review also asks the witness, so it is kept out of the 99th percentile.
_REVIEW_EVERY = 150
_LOOK_EVERY = 10
_SETTLED = 3
SEEN_THROUGH = 0.25  # the share of readings beneath a plane that shows it to be no floor


class FloorFollower:
    """Follows one camera's floor, holds it while it is hidden, and now and then searches afresh.

    Each search that agrees adds to the floor's `credit`, and each that finds another takes from
    it, so one misleading view changes nothing.
    """

    def __init__(self) -> None:
        self.floor: Floor | None = None  # as the searches have found it
        self.plane: Plane | None = None  # as it was last seen
        self.credit = 0
        self.unseen_for = 0
        self.reviewed = self.refuted = False  # in the last frame
        self._until_review = 0

    @property
    def settled(self) -> bool:
        return self.credit >= _SETTLED

    def review_next(self) -> None:
        self._until_review = 0

    def carry(self, before: Transform, after: Transform) -> None:
        """The camera has moved on its base, by two transforms from its optical frame."""
        if self.floor is not None and self.plane is not None:
            change = np.linalg.solve(before, after)
            self.floor = replace(self.floor, plane=self.floor.plane @ change)
            self.plane = self.plane @ change

    def __call__(
        self, sketch: Sketch, witness: Witness, claim: Claim | None = None
    ) -> Plane | None:
        """None while no floor is known, or while the camera sees through the known one."""
        self.unseen_for = 0 if self._follow(sketch) else self.unseen_for + 1
        self.refuted = self._sees_through(sketch)
        idle = self.plane is None and claim is None  # nothing else can be done with the frame
        self.reviewed = idle or self._until_review <= 0
        self._until_review = (_REVIEW_EVERY if self.reviewed else self._until_review) - 1
        if self.reviewed or self.refuted or self.unseen_for % _LOOK_EVERY == 1:
            floors = possible_floors(sketch, claim)
            if self.unseen_for:
                self._find_again(floors)
                self.refuted = self._sees_through(sketch)
            heard = witness if self.reviewed or self.refuted else None
            if found := choose_floor(sketch, floors, claim, heard):
                self._weigh(found)
                self.refuted = self._sees_through(sketch)
        return None if self.refuted else self.plane

    def _follow(self, sketch: Sketch) -> bool:
        if self.floor is None or self.plane is None:
            return False
        start = np.append(self.plane[:3], self.floor.plane[3])
        plane = refine(sketch.surfels, start, _TILT_RAD, _RISE_M)
        size = sketch.share_on(plane)
        seen = (
            size * len(sketch.surfels) >= 2 * MIN_SURFELS
            and sketch.share_beneath(plane) < size
            and alike(plane, start)
            and could_be_floor(plane)
        )
        if seen and sketch.gap(self.plane, plane) > _NOISE:
            self.plane = plane
        return seen

    def _sees_through(self, sketch: Sketch) -> bool:
        if self.plane is None or not self.unseen_for:
            return False
        return sketch.share_beneath(self.plane) > SEEN_THROUGH

    def _find_again(self, floors: list[Floor]) -> None:
        """After a quick tilt the floor is elsewhere in the image, but as far from the lens."""
        if self.floor is None or self.plane is None:
            return
        for floor in sorted(floors, key=lambda floor: -floor.looks):
            rise = abs(floor.plane[3] - self.floor.plane[3])
            if floor.looks > -4 and rise < 0.1 and tilt_between(floor.plane, self.plane) < 45:
                self.plane, self.unseen_for = floor.plane, 0
                return

    def _weigh(self, found: Floor) -> None:
        if self.floor is not None and self.plane is not None and not self.refuted:
            if alike(found.plane, self.plane):
                self._confirm(self.floor, found)
                return
            # With the floor hidden, a table top looks like it, and so may a wall.
            raised = tilt_between(found.plane, self.plane) < 10 and found.plane[3] < self.plane[3]
            vouched = found.stood_on or found.claimed
            if not vouched and (raised or (self.floor.strong and not found.strong)):
                return
            self.credit -= 1
            if self.credit > 0:
                return
        self.floor, self.plane, self.credit, self.unseen_for = found, found.plane, 1, 0

    def _confirm(self, known: Floor, found: Floor) -> None:
        self.credit = min(self.credit + 1, _SETTLED)
        height = known.plane[3] + (found.plane[3] - known.plane[3]) / self.credit
        better = max(known, found, key=lambda floor: (floor.strong, floor.evidence))
        self.floor = replace(better, plane=np.append(found.plane[:3], height))
        if self.unseen_for:
            self.plane, self.unseen_for = found.plane, 0

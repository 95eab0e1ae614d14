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
_RISE_M = 0.01
_NOISE = 0.3  # a smaller gap is not followed, so a camera at rest keeps one mount
# In frames. A review also asks the witness, so it is kept out of the 99th percentile.
_REVIEW_EVERY = 150
_LOOK_EVERY = 10
_SETTLED = 3
SEEN_THROUGH = 0.25  # the share of readings beneath a plane that shows it to be no floor


class FloorFollower:
    """Follows one camera's floor, holds it while it is hidden, and now and then searches afresh.

    Each search that agrees adds to the floor's credit, and each that finds another takes from
    it, so one misleading view changes nothing.
    """

    def __init__(self) -> None:
        self.floor: Floor | None = None
        self.unseen_for = 0
        self.reviewed = self.refuted = False  # in the last frame
        self._credit = self._until_review = 0

    @property
    def settled(self) -> bool:
        return self._credit >= _SETTLED

    def review_next(self) -> None:
        self._until_review = 0

    def carry(self, before: Transform, after: Transform) -> None:
        """The camera has moved on its base, by two transforms from its optical frame."""
        if self.floor:
            plane = self.floor.plane @ np.linalg.solve(before, after)
            self.floor = replace(self.floor, plane=plane)

    def __call__(
        self, sketch: Sketch, witness: Witness, claim: Claim | None = None
    ) -> Plane | None:
        """None while no floor is known, or while the camera sees through the known one."""
        self._follow(sketch)
        idle = self.floor is None and claim is None  # nothing else can be done with the frame
        self.reviewed = idle or self._until_review <= 0
        self._until_review = (_REVIEW_EVERY if self.reviewed else self._until_review) - 1
        if self.reviewed or self.refuted or self.unseen_for % _LOOK_EVERY == 1:
            floors = possible_floors(sketch, claim)
            if self.floor and self.unseen_for:
                self._find_again(self.floor, floors)
            heard = witness if self.reviewed or self.refuted else None
            if found := choose_floor(sketch, floors, claim, heard):
                self._weigh(sketch, found)
        return self.floor.plane if self.floor and not self.refuted else None

    def _follow(self, sketch: Sketch) -> None:
        self.unseen_for += 1
        if self.floor is None:
            return
        last = self.floor.plane
        plane = refine(sketch.surfels, last, _TILT_RAD, _RISE_M)
        share = sketch.share_on(plane)
        if (
            share * len(sketch.surfels) >= 2 * MIN_SURFELS
            and sketch.share_beneath(plane) < share
            and alike(plane, last)
            and could_be_floor(plane)
        ):
            self._see(self.floor, plane if sketch.gap(last, plane) > _NOISE else last)
        else:
            self.refuted = sketch.share_beneath(last) > SEEN_THROUGH

    def _see(self, floor: Floor, plane: Plane) -> None:
        self.floor, self.unseen_for, self.refuted = replace(floor, plane=plane), 0, False

    def _find_again(self, known: Floor, floors: list[Floor]) -> None:
        """After a quick tilt the floor is elsewhere in the image, but as far from the lens."""
        for floor in sorted(floors, key=lambda floor: -floor.looks):
            rise = abs(floor.plane[3] - known.plane[3])
            if floor.looks > -2 and rise < 0.1 and tilt_between(floor.plane, known.plane) < 45:
                self._see(known, floor.plane)
                return

    def _weigh(self, sketch: Sketch, found: Floor) -> None:
        if (known := self.floor) and not self.refuted:
            if alike(found.plane, known.plane):
                self._confirm(sketch, known, found)
                return
            # With the floor hidden, a table top looks like it, and so may a wall.
            raised = tilt_between(found.plane, known.plane) < 10 and found.plane[3] < known.plane[3]
            vouched = found.stood_on or found.claimed
            if not vouched and (raised or (known.strong and not found.strong)):
                return
            self._credit -= 1
            if self._credit > 0:
                return
        self._credit = 1
        self._see(found, found.plane)

    def _confirm(self, sketch: Sketch, known: Floor, found: Floor) -> None:
        """The height is averaged over searches. The tilt is this frame's, at that height."""
        self._credit = min(self._credit + 1, _SETTLED)
        plane = known.plane + (found.plane - known.plane) / self._credit
        plane[:3] /= np.linalg.norm(plane[:3])
        if sketch.gap(plane, found.plane) > _NOISE:
            plane = refine(sketch.surfels, plane, _TILT_RAD, _RISE_M)
        self._see(max(known, found, key=lambda floor: (floor.strong, floor.evidence)), plane)

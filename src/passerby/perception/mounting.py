"""Each frame's mount: the stated one, TF's, or the floor's, each checked against what is seen."""

from dataclasses import replace
from typing import Literal

import numpy as np

from passerby.perception import problems
from passerby.perception.problems import Problem
from passerby.sensors.camera import Mount
from passerby.sensors.floor import SEEN_THROUGH, FloorFollower
from passerby.sensors.floor_planes import (
    MIN_SURFELS,
    Plane,
    Sketch,
    mount_of,
    plane_of,
    tilt_between,
)
from passerby.sensors.floor_search import HEIGHTS_M, Claim, Floor, Witness, could_be_floor
from passerby.sensors.kernels.planes import refine
from passerby.sensors.pose import Placement, Transform

MountSource = Literal["stated", "tf", "floor"]
Verdict = tuple[Mount | None, MountSource | None, Problem | None]

_HIGHEST_BASE_M = 1.2  # a legged robot's base is its body
_PATIENCE = 15  # frames: a bump or a hard stop is over sooner
_LONG_HIDDEN = 300
_LEAST_FLOOR_SHARE = 0.04


class Mounting:
    """Serves one camera."""

    def __init__(self, stated: Mount | None) -> None:
        self.follower = FloorFollower()
        self._stated = stated
        self.claim = Claim(plane_of(stated)) if stated else None
        self._to_base: Transform | None = None
        self._has_agreed = self._agrees = False
        self._wrong_for = 0

    @property
    def confirmed(self) -> bool:
        """Whether the floor has been seen where the user or TF puts it."""
        return self._has_agreed

    def __call__(self, sketch: Sketch, placement: Placement, witness: Witness) -> Verdict:
        if self._stated is None:
            self._take_tf(placement.to_base)
        seen = self.follower(sketch, witness, self.claim)
        if self.claim is None:
            return self._from_floor(seen)
        if self._stated is None:
            return self._from_tf(sketch, self.claim.plane, seen, placement.base_id)
        return self._stated, "stated", self._check(sketch, self._stated, seen)

    def _take_tf(self, to_base: Transform | None) -> None:
        if to_base is None or not np.isfinite(to_base).all():
            return
        if self._to_base is None:
            self.follower.review_next()
        elif not np.array_equal(self._to_base, to_base):
            self.follower.carry(self._to_base, to_base)
        self._to_base, self.claim = to_base, Claim(to_base[2], _HIGHEST_BASE_M)

    def _from_floor(self, seen: Plane | None) -> Verdict:
        if seen is None or self.follower.floor is None:
            return None, None, problems.FLOOR_NOT_FOUND
        mount = mount_of(seen)
        if self.follower.floor.presumed:
            return mount, "floor", problems.presumed_upright(mount)
        hidden = self.follower.unseen_for > _LONG_HIDDEN
        return mount, "floor", problems.FLOOR_HIDDEN if hidden else None

    def _from_tf(self, sketch: Sketch, told: Plane, seen: Plane | None, base: str) -> Verdict:
        floor = self.follower.floor
        if seen is None or floor is None or not _outweighs_tf(sketch, floor, told):
            if not _is_sane(told) or sketch.share_beneath(told) > SEEN_THROUGH:
                return None, None, problems.FLOOR_NOT_FOUND
            return mount_of(told), "tf", problems.tf_unchecked(base, mount_of(told))
        if not _is_sane(seen):
            return None, None, problems.FLOOR_NOT_FOUND
        tilt = tilt_between(told, seen)
        if not self.follower.unseen_for:
            self._agrees = tilt < 2.5 and sketch.gap(told, seen) < 0.8
        self._wrong_for = self._wrong_for + 1 if tilt > 5 else 0
        self._has_agreed |= tilt <= 5
        if self._agrees and _is_sane(told):
            return mount_of(told), "tf", None
        if self._lasting():
            return mount_of(seen), "floor", problems.tf_disagrees(base, mount_of(seen), tilt)
        return mount_of(seen), "floor", None

    def _check(self, sketch: Sketch, stated: Mount, seen: Plane | None) -> Problem | None:
        told, floor = plane_of(stated), self.follower.floor
        if seen is None or floor is None:
            share = sketch.share_beneath(told)
            wrong = share > SEEN_THROUGH and not self._has_agreed
            return problems.sunken(stated, share) if wrong else None
        if not self.follower.unseen_for:
            far = tilt_between(told, seen) > 5 or abs(told[3] - seen[3]) > 0.15
            wrong = far and sketch.gap(told, seen) > 2 and not _borne_out(sketch, told)
            self._wrong_for = self._wrong_for + 1 if wrong else 0
            self._has_agreed |= not wrong
        if not self._lasting() or not _is_sane(seen):
            return None
        sure = _overrules(sketch, floor, told) or sketch.share_beneath(told) > SEEN_THROUGH / 2
        return problems.wrong_mount(stated, mount_of(seen), fatal=sure)

    def _lasting(self) -> bool:
        return self._wrong_for > (_PATIENCE if self._has_agreed else 0)


def _borne_out(sketch: Sketch, told: Plane) -> bool:
    """A level patch where the floor is said to be, with nothing beneath it. Whatever else looks
    like a floor is then a ceiling, a wall or a platform."""
    patch = refine(sketch.surfels, told, 0.3, 1)
    return (
        tilt_between(told, patch) < 3
        and abs(told[3] - patch[3]) < 0.1
        and len(sketch.on(patch)) >= 2 * MIN_SURFELS
        and sketch.share_beneath(patch) < 0.01
    )


def _overrules(sketch: Sketch, floor: Floor, told: Plane) -> bool:
    """It takes more to refuse the user's word than to find a floor: a pallet's top is too small,
    and a lamp can pass for someone who stands on the ceiling."""
    by_its_looks = replace(floor, stood_on=False) if tilt_between(told, floor.plane) > 90 else floor
    return by_its_looks.strong and sketch.share_on(floor.plane) > _LEAST_FLOOR_SHARE


def _outweighs_tf(sketch: Sketch, floor: Floor, told: Plane) -> bool:
    """With the floor out of view, a wall or the ceiling can look just like one. So a plane at
    quite another angle than TF's must have someone on it, unless the view refutes TF."""
    if floor.claimed or floor.stood_on or tilt_between(told, floor.plane) < 45:
        return floor.claimed or floor.strong
    return floor.strong and (not could_be_floor(told) or sketch.share_beneath(told) > 0.02)


def _is_sane(plane: Plane) -> bool:
    return bool(HEIGHTS_M[0] / 2 < plane[3] < 10)

"""The last seconds of a robot's TF tree, and where they put a sensor."""

import math
from bisect import bisect_left
from collections import deque
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np

from passerby.ros.frames import BASE, ODOMETRY, is_world
from passerby.ros.messages import Message, frame_of, stamp_of
from passerby.ros.rigid import Motion, between, to_matrix
from passerby.sensors.pose import IDENTITY, Placement, Transform

MAX_FRAMES = 512
MAX_SAMPLES = 400  # of each frame; two seconds at the least, since they are thinned
STALE_ODOMETRY_S = 0.5
_THINNING_S = 0.01


@dataclass
class _Link:
    """A frame's motions within its parent, oldest first."""

    parent: str
    static: bool
    samples: deque[tuple[float, Motion]] = field(default_factory=lambda: deque(maxlen=MAX_SAMPLES))

    def add(self, stamp: float, motion: Motion) -> None:
        while self.samples and (self.static or self.samples[-1][0] >= stamp):
            self.samples.pop()  # the clock has jumped back
        if len(self.samples) > 1 and stamp - self.samples[-2][0] < _THINNING_S:
            self.samples.pop()
        self.samples.append((stamp, motion))

    def at(self, stamp: float | None) -> tuple[Motion, float]:
        """The motion, and how many seconds it is from any that was published."""
        if self.static or stamp is None or self.samples[-1][0] == 0:
            return self.samples[-1][1], 0
        index = bisect_left(self.samples, stamp, key=itemgetter(0))
        if index in (0, len(self.samples)):
            time, motion = self.samples[-1 if index else 0]
            return motion, abs(stamp - time)
        (early, start), (late, end) = self.samples[index - 1], self.samples[index]
        share = (stamp - early) / (late - early)
        return between(start, end, share), min(stamp - early, late - stamp)


class TransformBuffer:
    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}  # by child, the one longest unheard of first

    def add(self, transform: Message, static: bool, received: float | None = None) -> None:
        """Take a TransformStamped. Like tf2, pass over one that is not a rigid motion."""
        parent, child = frame_of(transform), transform.child_frame_id.lstrip("/")
        shift, turn = transform.transform.translation, transform.transform.rotation
        norm = math.hypot(turn.x, turn.y, turn.z, turn.w)
        rigid = abs(norm - 1) < 0.1 and math.hypot(shift.x, shift.y, shift.z) < 1e9
        if not (rigid and parent and child and parent != child):
            return
        link = self._links.pop(child, None)
        if link is None or (link.parent, link.static) != (parent, static):
            link = _Link(parent, static)
        quaternion = (term / norm for term in (turn.x, turn.y, turn.z, turn.w))
        link.add(stamp_of(transform) or received or 0, (shift.x, shift.y, shift.z, *quaternion))
        self._links[child] = link
        if len(self._links) > MAX_FRAMES:
            # Static links go last, since they are never sent again.
            del self._links[min(self._links, key=lambda name: self._links[name].static)]

    def lookup(
        self, source: str, target: str, stamp: float | None, within_s: float = math.inf
    ) -> Transform | None:
        """From `source`'s coordinates to `target`'s, or None. With no stamp, the newest."""
        up, down = self._ancestry(source), self._ancestry(target)
        if (shared := next((frame for frame in up if frame in down), None)) is None:
            return None
        to_shared = []
        for frames in (up, down):
            transform = IDENTITY
            for frame in frames[: frames.index(shared)]:
                motion, age = self._links[frame].at(stamp)
                if age > within_s:
                    return None
                transform = to_matrix(motion) @ transform
            to_shared.append(transform)
        if shared == target:
            return to_shared[0]
        return np.asarray(np.linalg.solve(to_shared[1], to_shared[0]), np.float64)

    def placement(self, frame_id: str, stamp: float | None) -> Placement:
        """A joint stays where it was last heard of, but the robot does not: odometry goes stale."""
        ancestry = self._ancestry(frame_id)
        if is_world(frame_id):  # the robot hangs below it, and is known only if it is the only one
            tips = (name for name in self._links if BASE.fullmatch(name))
            robots = [line for line in map(self._ancestry, tips) if frame_id in line]
            if robots and all(line[0] in max(robots, key=len) for line in robots):
                ancestry = max(robots, key=len)
        # The one nearest the root, since a camera on an arm has the arm's base_link above it too.
        base = next(filter(BASE.fullmatch, reversed(ancestry)), "")
        odometry = next(filter(ODOMETRY.fullmatch, ancestry), "")
        namespace = base[: base.rfind("base_")] if base else ""
        # Either of these may hang below base_link.
        if self._ancestry(namespace + "base_footprint")[-1] == ancestry[-1]:
            base = namespace + "base_footprint"
        odometry = odometry or namespace + "odom"

        to_base = self.lookup(frame_id, base, stamp) if base else None
        to_odometry = self.lookup(base or frame_id, odometry, stamp, STALE_ODOMETRY_S)
        if to_odometry is not None and to_base is not None:
            to_odometry = to_odometry @ to_base
        root = "" if base else next((f for f in reversed(ancestry) if not is_world(f)), "")
        to_root = self.lookup(frame_id, root, stamp) if root else None
        return Placement(frame_id, IDENTITY, base, to_base, to_odometry, root, to_root)

    def _ancestry(self, frame: str) -> list[str]:
        """The frame, its parent and so on. A loop is cut where it closes."""
        frames = [frame]
        while (link := self._links.get(frames[-1])) and link.parent not in frames:
            frames.append(link.parent)
        return frames

"""Where a sensor is on the robot, and where the robot is."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Transform = NDArray[np.float64]  # 4×4, rigid
IDENTITY = np.eye(4)
IDENTITY.flags.writeable = False


@dataclass(frozen=True)
class Pose:
    """The floor frame's position and heading in the odometry frame."""

    x: float
    y: float
    yaw_deg: float

    @classmethod
    def under(cls, optical_to_odometry: Transform) -> Self:
        """The floor frame lies under the lens, and heads where the camera looks."""
        (_, _, ahead_x, x), (_, _, ahead_y, y) = optical_to_odometry[:2].tolist()
        return cls(x, y, math.degrees(math.atan2(ahead_y, ahead_x)))

    @classmethod
    def of_laser(cls, laser_to_odometry: Transform) -> Self:
        """One that is upside down sees the floor from below, and so its pose is mirrored too."""
        (ahead_x, _, _, x), (ahead_y, _, _, y), (_, _, up, _) = laser_to_odometry[:3].tolist()
        side = math.copysign(1, up)
        return cls(x, side * y, side * math.degrees(math.atan2(ahead_y, ahead_x)))


@dataclass(frozen=True)
class Placement:
    """What TF says of a reading. Each transform starts from the reading's own coordinates."""

    frame_id: str = ""  # the frame that the message named
    to_frame: Transform = field(default_factory=lambda: IDENTITY)
    base_id: str = ""  # the robot's level frame, which need not be on the floor
    to_base: Transform | None = None
    to_odometry: Transform | None = None
    root_id: str = ""  # for a robot with no base: the highest frame that drives along with it
    to_root: Transform | None = None

    def to(self, other: Self) -> Transform | None:
        """Into another reading's coordinates. Odometry allows for the time between the two."""
        if (self.base_id, self.root_id) != (other.base_id, other.root_id):
            return None
        for name in ("to_odometry", "to_base", "to_root"):
            ours, theirs = getattr(self, name), getattr(other, name)
            if ours is not None and theirs is not None:
                return np.asarray(np.linalg.solve(theirs, ours), np.float64)
        return None

    def of_part(self, part_to_reading: Transform) -> Self:
        """The placement of other coordinates, such as those of a cloud's virtual camera."""
        names = "to_frame", "to_base", "to_odometry", "to_root"
        transforms = {name: getattr(self, name) for name in names}
        known = {name: old @ part_to_reading for name, old in transforms.items() if old is not None}
        return replace(self, **known)

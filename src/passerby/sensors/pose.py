"""Where a sensor is on the robot, and where the robot is."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Transform = NDArray[np.float64]  # 4×4, rigid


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


@dataclass(frozen=True)
class Placement:
    """What TF says of a reading. Each transform starts from the reading's own coordinates."""

    frame_id: str = ""  # the frame that the message named
    to_frame: Transform = field(default_factory=lambda: np.eye(4))
    base_id: str = ""  # the robot's level frame, which need not be on the floor
    to_base: Transform | None = None
    to_odometry: Transform | None = None

    def of_part(self, part_to_reading: Transform) -> Self:
        """The placement of other coordinates, such as those of a cloud's virtual camera."""
        transforms = {name: getattr(self, name) for name in ("to_frame", "to_base", "to_odometry")}
        known = {name: old @ part_to_reading for name, old in transforms.items() if old is not None}
        return replace(self, **known)

"""How the robot has moved between frames, from odometry that may come, go or jump."""

import cmath
import math
from typing import NamedTuple

from passerby.sensors.pose import Pose

# Beyond these, the odometry has been reset or corrected. The slack allows for late poses.
_FASTEST_M_S, _SLACK_M = 3.0, 0.15
_FASTEST_RAD_S, _SLACK_RAD = math.radians(240), math.radians(5)
_PATIENCE_S = 0.5


class Move(NamedTuple):
    """A point p of the old floor frame, as x + iy, is (p - shift) * turn in the new one."""

    shift: complex
    turn: complex
    known: bool


class EgoMotion:
    """Over a jump or a short gap in the odometry, the robot is taken to go on as it did."""

    def __init__(self) -> None:
        self._pose: Pose | None = None
        self._velocity, self._spin = 0j, 0.0
        self._guessed_s = math.inf

    def step(self, pose: Pose | None, step_s: float) -> Move:
        old, self._pose = self._pose, pose
        if old and pose and math.isfinite(step_s + old.yaw_deg + pose.yaw_deg):
            shift = complex(pose.x - old.x, pose.y - old.y)
            shift *= cmath.rect(1, -math.radians(old.yaw_deg))
            angle = math.radians((pose.yaw_deg - old.yaw_deg + 180) % 360 - 180)
            near = math.hypot(shift.real, shift.imag) <= _SLACK_M + _FASTEST_M_S * step_s
            if near and abs(angle) <= _SLACK_RAD + _FASTEST_RAD_S * step_s:
                # Averaged, since poses and frames need not come at the same rate.
                share = min(1, step_s / 0.1)
                self._velocity += share * (shift / step_s - self._velocity)
                self._spin += share * (angle / step_s - self._spin)
                self._guessed_s = 0.0
                return Move(shift, cmath.rect(1, -angle), known=True)
        self._guessed_s += step_s
        if self._guessed_s > _PATIENCE_S:
            self._velocity, self._spin = 0j, 0.0
            return Move(0j, 1, known=False)
        return Move(self._velocity * step_s, cmath.rect(1, -self._spin * step_s), known=True)

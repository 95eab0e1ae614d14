"""What the last seconds add to one scan: furniture does not walk, and its luck does not last."""

import cmath
import math
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from passerby.laser.kernels import views
from passerby.laser.kernels.alignment import align
from passerby.laser.kernels.carrying import carry
from passerby.laser.kernels.changes import newness
from passerby.laser.segments import Segments, directions
from passerby.laser.settings import HistorySettings

Pose = tuple[float, float, float]  # x, y and yaw

LONGEST_PAUSE_S = 0.5  # between two scans of one stream
_MOST_SEGMENTS = 1000  # each is compared with each, and more than these are noise
_NOWHERE = (0.0, 0.0, 0.0)


class History:
    """Serves one laser, and finds the robot's own motion from its scans. Whenever that fails, it
    starts afresh, and the scan's scores stay as they are."""

    def __init__(self, settings: HistorySettings) -> None:
        self._settings, self._turn = settings, Lock()
        self._views = np.empty((settings.views, *views.SHAPE), np.float32)
        self._poses = np.empty((settings.views, 3))
        self._stamp = self._kept_stamp = -math.inf
        self._forget()

    def _forget(self) -> None:
        self._kept, self._known = 0, np.empty((0, 4))
        self._here = self._stride = self._kept_pose = _NOWHERE

    def revise(self, segments: Segments, stamp: float, answers: NDArray[np.float32]) -> None:
        """Changes the chances in `answers`."""
        with self._turn:
            if stamp != self._stamp and len(answers) <= _MOST_SEGMENTS:
                self._revise(segments, stamp, answers)

    def _revise(self, segments: Segments, stamp: float, answers: NDArray[np.float32]) -> None:
        settings, turn = self._settings, segments.turn
        view = np.empty(views.SHAPE, np.float32)
        views.lay_out(turn.ranges, directions(len(turn.ranges), turn.step), view)
        pause, self._stamp = stamp - self._stamp, stamp
        if not (0 < pause <= LONGEST_PAUSE_S and self._follow(view)):
            pause = 0
            self._forget()

        known, kept, here = np.empty((len(answers), 4)), segments.kept, self._here
        olds, poses = self._views[: self._kept], self._poses[: self._kept]
        newness(segments.points, segments.spans, kept, view, olds, poses, *here, known)
        weights = settings.steadying_s, settings.moving_log_odds
        carry(segments.outlines, kept, *here, self._known, pause, *weights, known, answers)
        self._known = known

        if not self._kept or stamp - self._kept_stamp >= settings.apart_s:
            slot = self._kept % settings.views
            self._views[slot], self._poses[slot] = view, here
            self._kept, self._kept_stamp, self._kept_pose = self._kept + 1, stamp, here

    def _follow(self, view: NDArray[np.float32]) -> bool:
        """Against the last view that was kept, which drifts less than the last scan would."""
        guess = _seen_from(self._kept_pose, _after(self._here, self._stride))
        pose = align(view, self._views[(self._kept - 1) % len(self._views)], *guess)
        if pose is not None:
            here = _after(self._kept_pose, pose)
            self._here, self._stride = here, _seen_from(self._here, here)
        return pose is not None


def _after(start: Pose, move: Pose) -> Pose:
    way = complex(move[0], move[1]) * cmath.rect(1, start[2])
    return start[0] + way.real, start[1] + way.imag, start[2] + move[2]


def _seen_from(origin: Pose, pose: Pose) -> Pose:
    way = complex(pose[0] - origin[0], pose[1] - origin[1]) * cmath.rect(1, -origin[2])
    return way.real, way.imag, pose[2] - origin[2]

"""Whether a stream is alive: that it has frames, that they have readings, and that they change."""

import numpy as np
from numpy.typing import NDArray

from passerby.perception import problems
from passerby.perception.problems import Problem
from passerby.sensors.floor_planes import BLIND_BELOW

# Frames in a row that are the same. A driver or a user may well repeat one or two.
_SUSPECT, _FROZEN = 5, 15
_EVERY = 5  # pixels, both ways


class Pulse:
    def __init__(self) -> None:
        self._last = b""
        self._same = self._frames = self._blind = 0

    def __call__(self, depth: NDArray[np.uint16]) -> Problem | None:
        sample = depth[::_EVERY, ::_EVERY].copy()
        self._frames += 1
        if np.count_nonzero((sample > 0) & (sample < 65535)) <= BLIND_BELOW * sample.size:
            self._blind += 1
            return problems.BLIND
        before, self._last = self._last, sample.tobytes()
        self._same = self._same + 1 if before == self._last else 1
        if self._same < _SUSPECT:
            return None
        fatal = self._same >= _FROZEN
        return problems.frozen(_FROZEN if fatal else _SUSPECT, fatal)

    def count_unread(self) -> None:
        self._frames += 1

    def conclude(self) -> Problem | None:
        if self._frames == 0:
            return problems.NO_FRAMES
        return problems.NO_READINGS if self._blind == self._frames else None

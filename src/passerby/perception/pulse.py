"""Whether a stream is alive: that it has frames, that they have readings, and that they change."""

import numpy as np
from numpy.typing import NDArray

from passerby.perception import problems
from passerby.perception.problems import Problem
from passerby.sensors.floor_planes import BLIND_BELOW

# Frames in a row that are the same. A driver or a user may well repeat one or two.
SUSPECT, _FROZEN = 5, 15
_EVERY = 5  # pixels, both ways


class Tally:
    """Of any sensor's readings."""

    def __init__(self) -> None:
        self._last = b""
        self._same = self.frames = self._blind = 0

    def add(self, sample: bytes | None) -> int:
        """None is a blind reading. Returns how many in a row have been the same."""
        self.frames += 1
        if sample is None:
            self._blind += 1
        else:
            self._last, self._same = sample, self._same + 1 if sample == self._last else 1
        return self._same

    @property
    def all_blind(self) -> bool:
        return self._blind == self.frames


class Pulse:
    """Of a depth camera."""

    def __init__(self) -> None:
        self._tally = Tally()

    def __call__(self, depth: NDArray[np.uint16]) -> Problem | None:
        sample = depth[::_EVERY, ::_EVERY].copy()
        if np.count_nonzero((sample > 0) & (sample < 65535)) <= BLIND_BELOW * sample.size:
            self._tally.add(None)
            return problems.BLIND
        if (same := self._tally.add(sample.tobytes())) < SUSPECT:
            return None
        fatal = same >= _FROZEN
        return problems.frozen(_FROZEN if fatal else SUSPECT, fatal)

    def count_unread(self) -> None:
        self._tally.frames += 1

    def conclude(self) -> Problem | None:
        if not self._tally.frames:
            return problems.NO_FRAMES
        return problems.NO_READINGS if self._tally.all_blind else None

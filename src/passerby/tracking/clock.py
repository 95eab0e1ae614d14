"""The time between frames, from stamps that may be missing, zero, equal or out of order."""

import math

_USUAL_STEP_S = 0.1
_SHORTEST_STEP_S = 0.001
_REORDERING_S = 0.5  # a stamp further back than this starts a new story, as when a bag loops
_PATIENCE_S = 1.0


class Clock:
    """Where a stamp tells nothing, the frames are taken to keep their pace."""

    def __init__(self) -> None:
        self._stamp: float | None = None
        self._pace_s: float | None = None
        self._guessed_s = 0.0  # since the last stamp that told the time
        self._started = False
        self.timed = False  # whether the steps are real seconds

    def step(self, stamp: float | None) -> float:
        """Seconds since the frame before; infinite if that frame has nothing to do with this."""
        stamp = float(stamp) if stamp is not None and math.isfinite(stamp) else None
        if not self._started:
            self._started, self._stamp, self.timed = True, stamp, stamp is not None
            return math.inf
        if not stamp or (self._stamp is not None and 0 <= self._stamp - stamp < _REORDERING_S):
            return self._guess()
        last, guessed_s = self._stamp, self._guessed_s
        self._stamp, self._guessed_s = stamp, 0.0
        if last is None:
            return self._pace_s or _USUAL_STEP_S
        self.timed = True
        if stamp < last:
            return math.inf
        step_s = max(stamp - last - guessed_s, _SHORTEST_STEP_S)
        if not guessed_s and step_s < _PATIENCE_S:
            self._pace_s = step_s
        return step_s

    def _guess(self) -> float:
        step_s = self._pace_s or _USUAL_STEP_S
        self._guessed_s += step_s
        self.timed &= self._pace_s is not None and self._guessed_s < _PATIENCE_S
        return step_s

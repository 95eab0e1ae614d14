"""How the node is doing, from what became of its last frames."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from passerby.perception.problems import Problem
from passerby.robot.heartbeat import State

SILENCE_S = 2.0  # without a frame, after which the camera counts as stopped
_LAPSE_S = 0.5  # of unfit frames, after which the node counts as blind
_OK, _WARNING, _ERROR = range(3)  # DiagnosticStatus's levels


@dataclass(frozen=True)
class Report:
    state: State
    level: int
    problems: tuple[Problem, ...]

    @property
    def message(self) -> str:
        text = " ".join(problem.message for problem in self.problems)
        return text or "frames are being processed."


class Status:
    """Times are a monotonic clock's, never stamps."""

    def __init__(self, now: float) -> None:
        self._started, self._last_answer = now, -math.inf
        self._last_frame, self._outcome = -math.inf, State.WAITING
        self._problems: dict[str, tuple[Problem, float]] = {}
        self._recent: deque[tuple[float, float]] = deque(maxlen=1000)
        self.answered = self.unanswered = 0

    def note(self, outcome: State, problems: Iterable[Problem], taken: float, now: float) -> None:
        """What became of a frame: `WORKING` if its people were published."""
        if outcome is State.WORKING:
            if now - self._last_answer > SILENCE_S:
                self._problems.clear()  # whatever stood in the way is over
            self._last_answer = now
            self._recent.append((now, now - taken))
        self.answered += outcome is State.WORKING
        self.unanswered += outcome is not State.WORKING
        self._last_frame, self._outcome = now, outcome
        self._problems |= {problem.code: (problem, now) for problem in problems}

    def report(self, now: float, why_silent: Problem, standing: Sequence[Problem] = ()) -> Report:
        """`standing` are problems of the set-up, which hold whatever the frames are like."""
        if now - self._last_frame > SILENCE_S:
            if now - self._started < SILENCE_S:
                looking = Problem("starting", "looking for a depth camera or a laser.", fatal=False)
                return Report(State.WAITING, _WARNING, (looking,))
            return Report(State.WAITING, _ERROR, (why_silent, *standing))
        if self._outcome is not State.WORKING and now - self._last_answer > _LAPSE_S:
            latest = (p for p, when in self._problems.values() if when == self._last_frame)
            return Report(self._outcome, _ERROR, (*latest, *standing))
        lately = [problem for problem, when in self._problems.values() if now - when <= SILENCE_S]
        level = _ERROR if standing else _WARNING if lately else _OK
        return Report(State.WORKING, level, (*standing, *lately))

    def figures(self, now: float) -> dict[str, str]:
        seconds = [spent for when, spent in self._recent if now - when <= SILENCE_S]
        return {
            "frames answered": str(self.answered),
            "frames not answered": str(self.unanswered),
            "rate (Hz)": f"{len(seconds) / SILENCE_S:.1f}",
            "slowest frame (ms)": f"{1000 * max(seconds, default=0):.1f}",
        }

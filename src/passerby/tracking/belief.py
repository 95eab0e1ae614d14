"""Whether a trail is a person, from its scores so far and from how it moves.

The weights come from logistic regression and a search on the simulated `tuning` sequences.
"""

import math

from passerby.tracking.sightings import Sighting

_RECENT_S = 0.25
_PEAK_S = 4.5
_MISSED_MARGIN = -4.0
_STEADY_S = 0.5
_SEEN_BAR = 1.5
_SPEED = 5.0
_UNSEEN_SLACK = 1.2


class Belief:
    def __init__(self) -> None:
        self.peak = 0.0  # the best that `_recent` has been; it fades while the trail is seen
        self._recent = 0.0  # the running mean of the margin over the threshold
        self._steady_s = 0.0  # how long the detector has said yes in every frame

    def add(self, sighting: Sighting | None, step_s: float) -> None:
        margin = sighting.margin if sighting else _MISSED_MARGIN
        self._recent += (1 - math.exp(-step_s / _RECENT_S)) * (margin - self._recent)
        self._steady_s = self._steady_s + step_s if margin >= 0 else 0.0
        if sighting:
            self.peak = max(self.peak * math.exp(-step_s / _PEAK_S), self._recent)

    def never_doubted(self, age_s: float) -> bool:
        return self._steady_s >= age_s

    def holds_seen(self, sighting: Sighting, speed: float) -> bool:
        """Furniture does not walk. Whoever the detector keeps finding is not held back for long."""
        scores = 0.45 * sighting.margin + 0.4 * self._recent + 0.9 * self.peak
        evidence = scores + _SPEED * min(speed, 1) - 0.5 * sighting.beside_a_surer
        return evidence > _SEEN_BAR or self._steady_s >= _STEADY_S

    def holds_unseen(self, last: Sighting) -> bool:
        return 0.2 * last.margin + 0.8 * self._recent > -_UNSEEN_SLACK

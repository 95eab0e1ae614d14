"""A person's height and posture, steadied."""

import math

from passerby.tracking.sightings import Sighting

_HEIGHT_S = 0.05
_POSTURE_S = 0.3
_POSTURE_CHANGE_M = 0.2  # of height: with that, a new posture is believed at once
_STATURE_KEPT = 0.97


def stature_weight(sighting: Sighting) -> float:
    """A sure sighting's height is exact, and only that of somebody upright is their stature."""
    return 1 / sighting.variance if sighting.person.posture == "standing" else 0.0


class Looks:
    def __init__(self, sighting: Sighting) -> None:
        self.height = self.stature = sighting.person.height
        self.stature_weight = 0.0  # stays 0 until the person has been seen standing
        self.posture = sighting.person.posture
        self._votes: dict[str, float] = {}
        self.add(sighting, 0.0)

    def add(self, sighting: Sighting, elapsed_s: float) -> None:
        person = sighting.person
        if not person.height:  # a laser's, which tells neither
            return
        if not self.height:
            self.height = self.stature = person.height
        growth = person.height - self.height
        self.height += (1 - math.exp(-elapsed_s * person.score / _HEIGHT_S)) * growth
        kept = math.exp(-elapsed_s / _POSTURE_S - (growth / _POSTURE_CHANGE_M) ** 2)
        votes = {posture: kept * vote for posture, vote in self._votes.items()}
        votes[person.posture] = votes.get(person.posture, 0) + person.score
        self._votes, self.posture = votes, max(votes, key=votes.__getitem__)
        if weight := stature_weight(sighting):
            self.stature_weight = _STATURE_KEPT * self.stature_weight + weight
            self.stature += (person.height - self.stature) * weight / self.stature_weight

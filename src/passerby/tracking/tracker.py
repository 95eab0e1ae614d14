"""Gives each frame's people the ids that they had before."""

from collections.abc import Sequence
from itertools import count

from passerby.depth.people import Person
from passerby.sensors.pose import Pose
from passerby.tracking.tracks import Track, Tracks

WEAKEST_SCORE = 0.05  # a detector's minimum score that gives the tracker all it can use


class Tracker:
    """People who score under `min_score` are only hints. By default all are taken as detected."""

    def __init__(self, min_score: float = 0.0) -> None:
        self.min_score = min_score
        self._ids = count(1)
        self._last = Tracks()

    def __call__(
        self, people: Sequence[Person], stamp: float | None = None, odometry: Pose | None = None
    ) -> Tracks:
        free, tracks = list(self._last), Tracks(blind=getattr(people, "blind", False))
        for person in people:
            if person.score >= self.min_score:
                near = [old for old in free if abs(old.x - person.x) + abs(old.y - person.y) < 0.5]
                number = free.pop(free.index(near[0])).id if near else next(self._ids)
                tracks.append(Track(**vars(person), id=number, velocity=None, unseen_s=0.0))
        self._last = tracks
        return tracks

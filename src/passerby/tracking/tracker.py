"""Gives each frame's people the ids that they had before."""

from collections.abc import Iterable, Sequence
from itertools import count
from threading import Lock

from passerby.errors import PasserbyError
from passerby.people import People, Person
from passerby.sensors.pose import Pose
from passerby.tracking.assignment import follow, recognise
from passerby.tracking.clock import Clock
from passerby.tracking.ego import EgoMotion, Move
from passerby.tracking.sightings import Sighting, sight
from passerby.tracking.tracks import Tracks
from passerby.tracking.trail import Trail

WEAKEST_SCORE = 0.05  # a detector's minimum score that gives the tracker all it can use

_USUAL_THRESHOLD = 0.8
_SLOW_STEP_S = 0.3  # frames further apart cannot vouch for each other
_HINT_S = 0.5  # how long something unseen is kept, if it has never been reported
_FOLLOW_S = 1.2  # after that, a person is lost, and comes back only through a new trail
_MEMORY_S = 5.0
_MOST_UNSEEN = 200  # the longest unseen are forgotten first


class Tracker:
    """Follows the people of one stream. Call it for every frame, in order. Threads take turns.

    `min_score` is the detector's usual threshold, where it has been told to go lower. People under
    it are hints, which need more evidence. By default, all who are given count as detected.
    """

    def __init__(self, min_score: float | None = None) -> None:
        self._ids, self._turn = count(1), Lock()
        self.start_afresh(min_score)

    def start_afresh(self, min_score: float | None = None) -> None:
        """Forget everybody, as for another sensor. No id is given twice."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise PasserbyError(f"the minimum score is {min_score}. Give one from 0 to 1.")
        with self._turn:
            self._min_score, self._lowest_score = min_score, _USUAL_THRESHOLD
            self._clock, self._ego = Clock(), EgoMotion()
            self._trails: list[Trail] = []

    def __call__(
        self, people: Sequence[Person], stamp: float | None = None, odometry: Pose | None = None
    ) -> Tracks:
        """`stamp` is in seconds. `odometry` is the floor frame's pose at that time."""
        with self._turn:
            return self._step(people, stamp, odometry)

    def _step(self, people: Sequence[Person], stamp: float | None, odometry: Pose | None) -> Tracks:
        blind = isinstance(people, People) and people.blind
        threshold = self._threshold(people)
        sightings = sight(people, threshold)
        step_s = self._clock.step(stamp)
        move = self._ego.step(odometry, step_s)
        self._predict(step_s, move)
        if sightings or not blind:
            self._update(sightings, step_s)
        if blind or not self._clock.timed or step_s > _SLOW_STEP_S:
            shown = [t for t in self._trails if not t.unseen_s and t.last.person.score >= threshold]
        else:
            shown = [trail for trail in self._trails if trail.is_believed(move.known)]
        shown = self._name(shown)
        shown.sort(key=lambda trail: -trail.last.person.score)
        return Tracks((trail.report(self._clock.timed) for trail in shown), blind)

    def _threshold(self, people: Iterable[Person]) -> float:
        if self._min_score is not None:
            return self._min_score
        self._lowest_score = min([self._lowest_score, *(person.score for person in people)])
        return self._lowest_score

    def _predict(self, step_s: float, move: Move) -> None:
        kept = [t for t in self._trails if t.unseen_s + step_s < (_MEMORY_S if t.id else _HINT_S)]
        room = sum(not trail.unseen_s for trail in kept) + _MOST_UNSEEN
        self._trails = sorted(kept, key=lambda trail: trail.unseen_s)[:room]
        for trail in self._trails:
            trail.predict(step_s, move)

    def _update(self, sightings: Sequence[Sighting], step_s: float) -> None:
        followed = [trail for trail in self._trails if trail.unseen_s <= _FOLLOW_S]
        pairs = follow(followed, sightings)
        for row, trail in enumerate(followed):
            trail.update(sightings[pairs[row]] if row in pairs else None, step_s)
        taken = set(pairs.values())
        self._trails += [Trail(new) for column, new in enumerate(sightings) if column not in taken]

    def _name(self, shown: list[Trail]) -> list[Trail]:
        """A newcomer takes the id of a lost person whom they fit, or else a new one."""
        newcomers = [trail for trail in shown if not trail.id]
        lost = [trail for trail in self._trails if trail.id and trail.unseen_s]
        pairs = recognise(newcomers, lost)
        for row, trail in enumerate(newcomers):
            trail.id = lost[pairs[row]].id if row in pairs else next(self._ids)
        replaced = {lost[column] for column in pairs.values()}
        self._trails = [trail for trail in self._trails if trail not in replaced]
        return [trail for trail in shown if trail not in replaced]

"""The people of a robot's other lasers, joined with those of the sensor that leads."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from passerby.model import Model
from passerby.people import People, Person
from passerby.perception.problems import OF_ANOTHER_LASER, Problem
from passerby.perception.scanner import Scanner
from passerby.sensors.pose import Placement
from passerby.sensors.readings import Reading, Scan
from passerby.tracking.sightings import log_odds

_FRESH_S = 0.25
_SILENT_S = 1.0
_ONE_PERSON_M = 0.5
_WITHOUT = "It is left out; --lasers chooses which are used."


class Fusion:
    """`threshold` is the tracker's. A laser's scores are shifted so that its own is at that."""

    def __init__(self, model: Model, weakest: float, threshold: float) -> None:
        self._model, self._weakest, self._threshold = model, weakest, threshold
        self._odds = math.exp(log_odds(threshold) - log_odds(model.threshold()))
        self._scanners: dict[str, Scanner] = {}
        self._last: dict[str, tuple[Scan, People, tuple[Problem, ...]]] = {}
        self._awaited_since: dict[str, float] = {}

    def __call__(
        self, people: People, lead: Reading, floor: Placement
    ) -> tuple[People, tuple[Problem, ...]]:
        """`floor` places the frame that `people` are in. No problem of these lasers is fatal."""
        joined: list[Person] = people
        messages: dict[str, list[str]] = {}
        for topic, scan in lead.lasers.items():
            found, problems = self._look(topic, scan, lead.stamp or 0, floor)
            joined = _join(joined, found, self._threshold)
            for problem in problems:
                message = f"{topic}: {problem.message}" + f" {_WITHOUT}" * problem.fatal
                messages.setdefault(OF_ANOTHER_LASER + problem.code, []).append(message)
        joined = sorted(joined, key=lambda person: -person.score)
        told = tuple(Problem(code, " ".join(texts), False) for code, texts in messages.items())
        return People(joined, people.blind), told

    def _look(
        self, topic: str, scan: Scan | None, stamp: float, floor: Placement
    ) -> tuple[list[Person], Sequence[Problem]]:
        since = self._awaited_since.setdefault(topic, stamp)
        age_s = abs(stamp - ((scan.stamp or 0) if scan else since))
        if min(age_s, abs(stamp - since)) > _SILENT_S:
            cause = "no scan is near this frame in time. Check that the laser runs, on one clock."
            return [], [Problem("silent", cause, True)]
        if scan is None or age_s > _FRESH_S:
            return [], []
        if (to_floor := scan.placement.to(floor)) is None:
            frames = (at.frame_id or "a frame with no name" for at in (scan.placement, floor))
            cause = "TF does not join {} to {}. Publish that transform.".format(*frames)
            return [], [Problem("unplaced", cause, True)]
        people, problems = self._people(topic, scan)
        moved = []
        for person in people:
            x, y = (to_floor[:2] @ (person.x, person.y, 0, 1)).tolist()
            shifted = self._odds * person.score
            moved.append(Person.from_legs(x, y, shifted / (shifted + 1 - person.score)))
        return moved, problems

    def _people(self, topic: str, scan: Scan) -> tuple[People, tuple[Problem, ...]]:
        """A camera may be quicker than a laser, and then one scan serves several frames."""
        if topic not in self._scanners:
            self._scanners[topic] = Scanner(self._model, self._weakest)
        if topic not in self._last or self._last[topic][0].ranges is not scan.ranges:
            self._last[topic] = scan, *self._scanners[topic](scan)
        return self._last[topic][1:]


def _join(known: Sequence[Person], found: Iterable[Person], threshold: float) -> list[Person]:
    """Whoever is known keeps their place and looks, unless they were only a hint: that is how a
    camera sees half of somebody at the edge of its view."""
    joined = list(known)
    for person in found:
        gaps = [math.hypot(person.x - other.x, person.y - other.y) for other in known]
        if min(gaps, default=math.inf) > _ONE_PERSON_M:
            joined.append(person)
        elif person.score > (same := joined[nearest := gaps.index(min(gaps))]).score:
            seen_well = same.height and same.score >= threshold
            joined[nearest] = replace(same, score=person.score) if seen_well else person
    return joined

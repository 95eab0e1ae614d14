"""Detections as evidence: where, how exact and how sure."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from passerby.errors import PasserbyError
from passerby.people import Person

_SUREST = 7.0  # log-odds; a score of 0.999
_BEST_DEVIATION_M = 0.045
_DEVIATION_GROWTH = 0.3  # for each step of log-odds below the surest
_LEGS_DEVIATION_M = 0.08  # more for a laser: legs swing about the body, and one may be hidden
_ARMS_LENGTH_M = 0.65


class Sighting(NamedTuple):
    person: Person
    place: complex
    variance: float
    doubt: float  # how far its log-odds are below the surest
    margin: float  # how far they are above the threshold's
    beside_a_surer: bool  # so it may be that person's arm, leg or bag


def log_odds(score: float) -> float:
    odds = math.log(max(score, 1e-9) / max(1 - score, 1e-9))
    return max(-_SUREST, min(odds, _SUREST))


def sight(people: Iterable[Person], threshold: float) -> list[Sighting]:
    bar = log_odds(threshold)
    sightings: list[Sighting] = []
    for person in sorted(people, key=lambda person: -person.score):
        if not math.isfinite(person.x + person.y + person.height + person.score):
            raise PasserbyError(f"cannot track {person}. Give finite numbers.")
        place, odds = complex(person.x, person.y), log_odds(person.score)
        doubt = _SUREST - odds
        variance = (_BEST_DEVIATION_M * (1 + _DEVIATION_GROWTH * doubt)) ** 2
        variance += 0 if person.height else _LEGS_DEVIATION_M**2
        beside = doubt > 0 and any(abs(place - s.place) < _ARMS_LENGTH_M for s in sightings)
        sightings.append(Sighting(person, place, variance, doubt, odds - bar, beside))
    return sightings

"""From scored candidates to people."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import Candidates
from passerby.depth.kernels.outline import outline
from passerby.depth.settings import PeopleSettings

_THINNEST_BODY_M = 0.3  # a camera sees only a body's near side


@dataclass(frozen=True)
class Box:
    center: tuple[float, float, float]
    size: tuple[float, float, float]
    yaw_deg: float


@dataclass(frozen=True)
class Person:
    """In the floor frame: metres ahead of the camera, and to its left."""

    x: float
    y: float
    height: float
    posture: str
    score: float
    box: Box


class People(list[Person]):
    """One frame's people, surest first. If `blind`, an empty list does not mean nobody."""

    def __init__(self, people: Iterable[Person] = (), blind: bool = False) -> None:
        super().__init__(people)
        self.blind = blind


def select_people(
    candidates: Candidates,
    probabilities: NDArray[np.float32],
    classes: Sequence[str],
    min_score: float,
    settings: PeopleSettings,
) -> People:
    """Class 0 is nobody. Of candidates that are too close to be two people, the surest stays."""
    scores = 1 - probabilities[:, 0].astype(np.float64)
    people = People()
    for index in np.argsort(-scores, kind="stable").tolist():
        if scores[index] < min_score:
            break
        x, y = candidates.peaks[index].tolist()
        box = _box(candidates.cluster(index), x, y, settings.body_radius_m)
        x, y, _ = box.center
        if all(math.hypot(x - other.x, y - other.y) >= settings.suppression_m for other in people):
            posture = classes[1 + int(probabilities[index, 1:].argmax())]
            people.append(Person(x, y, box.size[2], posture, float(scores[index]), box))
    return people


def _box(points: NDArray[np.float32], x: float, y: float, radius: float) -> Box:
    x, y, depth, width, top, yaw = outline(points, x, y, radius) or (x, y, 0, 0, 0, 0)
    size = max(depth, _THINNEST_BODY_M), max(width, _THINNEST_BODY_M), top
    return Box((x, y, top / 2), size, math.degrees(yaw))

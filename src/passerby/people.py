"""What every detector finds."""

from collections.abc import Iterable
from dataclasses import dataclass

UNKNOWN_POSTURE = "unknown"


@dataclass(frozen=True)
class Box:
    center: tuple[float, float, float]
    size: tuple[float, float, float]
    yaw_deg: float


@dataclass(frozen=True)
class Person:
    """Metres ahead of the sensor and to its left: in a camera's floor frame, or a laser's own.

    A laser sees only legs. Its people have a `height` of 0, a flat box and an unknown posture.
    """

    x: float
    y: float
    height: float
    posture: str
    score: float
    box: Box

    @staticmethod
    def from_legs(x: float, y: float, score: float) -> "Person":
        return Person(x, y, 0.0, UNKNOWN_POSTURE, score, Box((x, y, 0.0), (0.5, 0.5, 0.0), 0.0))


class People(list[Person]):
    """One frame's people, surest first. If `blind`, an empty list does not mean nobody."""

    def __init__(self, people: Iterable[Person] = (), blind: bool = False) -> None:
        super().__init__(people)
        self.blind = blind

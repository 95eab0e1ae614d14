"""The one way from a reading to its people."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike

from passerby.depth.detector import Detector
from passerby.depth.people import People
from passerby.perception.examiner import Examiner
from passerby.perception.problems import Problem
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.readings import Cloud, Frame


@dataclass(frozen=True)
class Percept:
    frame: Frame
    people: People
    mount: Mount | None
    problems: tuple[Problem, ...]


class Perceiver:
    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        min_score: float | None = None,
        track: bool = False,
        camera: Camera | None = None,
        mount: Mount | None = None,
    ) -> None:
        self._examine = Examiner(camera, mount)
        self._model, self._min_score = model, min_score
        self._detect: Detector | None = None

    def prime(self, readings: Iterable[Frame | Cloud]) -> None:
        self._examine.prime(readings)

    def __call__(self, reading: Frame | Cloud) -> Percept:
        found, people = self._examine(reading), People(blind=True)
        if found.frame.camera and found.mount:
            camera = replace(found.frame.camera, mount=found.mount)
            self._detect = self._detect or Detector(camera, self._model, self._min_score)
            people = self._detect(found.frame.depth)
        return Percept(found.frame, people, found.mount, found.problems)

    def conclude(self) -> tuple[Problem, ...]:
        return self._examine.conclude()

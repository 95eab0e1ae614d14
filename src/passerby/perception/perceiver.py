"""The one way from a reading to its people."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

from passerby.depth.settings import DepthSettings
from passerby.model import Model, load_model
from passerby.people import People
from passerby.perception.examiner import Examiner
from passerby.perception.mounting import MountSource
from passerby.perception.problems import BLIND, Problem
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.readings import Cloud, Frame


@dataclass(frozen=True)
class Percept:
    """If `people.blind`, nobody could be looked for, and one of `problems` says why."""

    frame: Frame
    people: People
    mount: Mount | None
    problems: tuple[Problem, ...]
    mount_source: MountSource | None = None


class Perceiver:
    """Serves one stream, on one thread. Bad readings give problems, never an exception.

    `camera` replaces the frames' own, and `mount` any other. With `track`, people are `Track`s.
    """

    def __init__(
        self,
        model: str | PathLike[str] | Model | None = None,
        min_score: float | None = None,
        track: bool = False,
        camera: Camera | None = None,
        mount: Mount | None = None,
    ) -> None:
        loaded = load_model("depth", model)
        loaded.settings(DepthSettings)  # a bad file is refused now, and not at the first frame
        self._examine = Examiner(camera, mount, loaded)
        self._min_score = loaded.threshold(min_score)
        self._track = None
        if track:
            from passerby.tracking import WEAKEST_SCORE, Tracker

            self._track = Tracker(min_score=self._min_score)
            self._min_score = min(self._min_score, WEAKEST_SCORE)

    def prime(self, readings: Iterable[Frame | Cloud]) -> None:
        """Look ahead in a recording, before going through it."""
        self._examine.prime(readings)

    def __call__(self, reading: Frame | Cloud) -> Percept:
        found, people = self._examine(reading), People(blind=True)
        frame, problems = found.frame, found.problems
        if found.fit:
            detect = self._examine.detector
            detect.min_score = self._min_score
            people = detect(frame.depth, mount=found.mount)
            problems += (BLIND,) if people.blind else ()
        if self._track:
            people = self._track(people, frame.stamp, frame.odometry)
        return Percept(frame, people, found.mount, problems, found.mount_source)

    def conclude(self) -> tuple[Problem, ...]:
        """The problems of the stream as a whole, once it has ended."""
        return self._examine.conclude()

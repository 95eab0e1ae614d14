"""The one way from a reading to its people."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from threading import Lock
from typing import TYPE_CHECKING

from passerby.depth.settings import DepthSettings
from passerby.laser.settings import LaserSettings
from passerby.model import Model, load_model
from passerby.people import People
from passerby.perception.examiner import Examiner
from passerby.perception.mounting import MountSource
from passerby.perception.problems import BLIND, Problem
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.pose import Placement, Pose
from passerby.sensors.readings import Cloud, Frame, Reading, Scan
from passerby.tracking import WEAKEST_SCORE, Tracker

if TYPE_CHECKING:  # a robot with no laser never imports them
    from passerby.perception.fusion import Fusion
    from passerby.perception.scanner import Scanner


@dataclass(frozen=True)
class Percept:
    """If `people.blind`, nobody could be looked for, and one of `problems` says why."""

    frame: Frame | Scan
    people: People
    mount: Mount | None
    problems: tuple[Problem, ...]
    mount_source: MountSource | None = None

    @property
    def floor(self) -> Placement | None:
        """Of the frame that the people are in: a camera's floor frame, or a laser's own."""
        if isinstance(self.frame, Scan):
            return self.frame.placement
        if self.mount is None:
            return None
        return self.frame.placement.of_part(self.mount.floor_to_optical())


class Perceiver:
    """Serves one stream, and threads take turns. Bad readings give problems, never an exception.

    `model` is for depth, and `laser_model` for scans. `camera` replaces the frames' own, and
    `mount` any other. With `track`, people are `Track`s, and a reading's `lasers` add theirs.
    """

    def __init__(
        self,
        model: str | PathLike[str] | Model | None = None,
        min_score: float | None = None,
        track: bool = False,
        camera: Camera | None = None,
        mount: Mount | None = None,
        laser_model: str | PathLike[str] | Model | None = None,
    ) -> None:
        loaded = load_model("depth", model)
        loaded.settings(DepthSettings)  # a bad file is refused now, and not at the first frame
        self._stated_laser_model = laser_model
        if laser_model is not None:
            self._laser_model.settings(LaserSettings)
        self._examine = Examiner(camera, mount, loaded)
        self._min_score, self._depth_threshold = min_score, loaded.threshold(min_score)
        self._track = Tracker(self._depth_threshold) if track else None
        self._leading_laser: str | None = None  # its frame
        self._fuse: Fusion | None = None
        self._turn = Lock()

    def prime(self, readings: Iterable[Frame | Cloud]) -> None:
        """Look ahead in a camera's recording, before going through it."""
        with self._turn:
            self._examine.prime(readings)

    def __call__(self, reading: Reading) -> Percept:
        with self._turn:
            return self._perceive(reading)

    def conclude(self) -> tuple[Problem, ...]:
        """The problems of the stream as a whole, once it has ended."""
        with self._turn:
            examine = self._examine if self._leading_laser is None else self._scanner.examine
            return examine.conclude()

    def _perceive(self, reading: Reading) -> Percept:
        self._lead_by(reading.placement.frame_id if isinstance(reading, Scan) else None)
        percept = self._in_scan(reading) if isinstance(reading, Scan) else self._in_depth(reading)
        if self._track is None:
            return percept
        frame, people, problems = percept.frame, percept.people, percept.problems
        if reading.lasers and (floor := percept.floor):
            people, of_lasers = self._fusion()(people, reading, floor)
            problems += of_lasers
        tracks = self._track(people, frame.stamp, _odometry(frame))
        return replace(percept, people=tracks, problems=problems)

    def _in_depth(self, reading: Frame | Cloud) -> Percept:
        found, people = self._examine(reading), People(blind=True)
        problems = found.problems
        if found.fit:
            detect = self._examine.detector
            detect.min_score = self._weakest(self._depth_threshold)
            people = detect(found.frame.depth, mount=found.mount)
            problems += (BLIND,) if people.blind else ()
        return Percept(found.frame, people, found.mount, problems, found.mount_source)

    def _in_scan(self, scan: Scan) -> Percept:
        people, problems = self._scanner(scan)
        return Percept(scan, people, None, problems)

    def _lead_by(self, laser: str | None) -> None:
        """Tracks are in the leading sensor's frame, and mean nothing in another's."""
        if laser != self._leading_laser:
            self._leading_laser, self._fuse = laser, None
            if self._track:
                self._track.start_afresh(self._threshold())

    def _threshold(self) -> float:
        if self._leading_laser is None:
            return self._depth_threshold
        return self._laser_model.threshold(self._min_score)

    def _weakest(self, threshold: float) -> float:
        return min(threshold, WEAKEST_SCORE) if self._track else threshold

    @cached_property
    def _laser_model(self) -> Model:
        return load_model("laser", self._stated_laser_model)

    @cached_property
    def _scanner(self) -> "Scanner":
        from passerby.perception.scanner import Scanner

        return Scanner(self._laser_model, self._weakest(self._threshold()))

    def _fusion(self) -> "Fusion":
        if self._fuse is None:
            from passerby.perception.fusion import Fusion

            model = self._laser_model
            self._fuse = Fusion(model, self._weakest(model.threshold()), self._threshold())
        return self._fuse


def _odometry(frame: Frame | Scan) -> Pose | None:
    if isinstance(frame, Frame):
        return frame.odometry
    to_odometry = frame.placement.to_odometry
    return None if to_odometry is None else Pose.of_laser(to_odometry)

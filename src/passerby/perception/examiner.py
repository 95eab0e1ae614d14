"""Whether readings are fit for detection, and how their camera is mounted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from passerby.perception.problems import Problem
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.readings import Cloud, Frame


@dataclass(frozen=True)
class Findings:
    frame: Frame
    mount: Mount | None
    problems: tuple[Problem, ...]


class Examiner:
    def __init__(self, camera: Camera | None = None, mount: Mount | None = None) -> None:
        self._camera, self._mount = camera, mount

    def prime(self, readings: Iterable[Frame | Cloud]) -> None:
        """Look ahead in a recording, so that its first frames have a mount too."""

    def __call__(self, reading: Frame | Cloud) -> Findings:
        assert isinstance(reading, Frame)
        frame = replace(reading, camera=self._camera or reading.camera)
        mount = self._mount or (frame.camera.mount if frame.camera else None)
        problems = () if mount else (Problem("no_floor", "no mount. Give one.", True),)
        return Findings(frame, mount, problems)

    def conclude(self) -> tuple[Problem, ...]:
        """The problems of the stream as a whole, once it has ended."""
        return ()

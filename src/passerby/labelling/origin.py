"""`import.json`: which input a recording was made of, so that no other is ever mixed in."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.files import write_json
from passerby.recordings.maps import Map
from passerby.sensors.camera import Mount
from passerby.sensors.readings import Cloud, Frame, Scan
from passerby.settings import Settings, read_yaml

_FILE = "import.json"
_Reading = TypeVar("_Reading", bound=Frame | Cloud | Scan)


class Origin(Settings):
    input: str  # only its name, since recordings are shared
    readings_sha256: str
    cameras_sha256: str
    finished: bool = False
    proposal_sha256: str | None = None  # of a map's, by which an edit to it is known

    def write(self, recording: Path) -> None:
        write_json(recording / _FILE, self.model_dump(exclude_none=True))

    def finish(self, recording: Path) -> None:
        self.model_copy(update={"finished": True}).write(recording)

    def check_same(self, other: "Origin", recording: Path) -> None:
        if self.readings_sha256 != other.readings_sha256:
            raise PasserbyError(
                f"{recording}: holds other frames, imported from {self.input}. Give a new folder."
            )
        if self.cameras_sha256 != other.cameras_sha256:
            raise PasserbyError(
                f"{recording}: was imported with another camera, mount or unit, on which its "
                "labels depend. Give the same options as then, or a new folder."
            )


def read_origin(recording: Path) -> Origin | None:
    return read_yaml(recording / _FILE, Origin) if (recording / _FILE).exists() else None


def check_free_for(origin: Origin, recording: Path) -> None:
    """The folder must be new, or an import of the same input."""
    if earlier := read_origin(recording):
        earlier.check_same(origin, recording)
    else:
        check_new(recording)


def check_new(recording: Path) -> None:
    if recording.exists() and (recording.is_file() or any(recording.glob("[!.]*"))):
        raise PasserbyError(f"{recording}: holds other files. Give a new folder for the recording.")


def check_finished(recording: Path) -> None:
    if (origin := read_origin(recording)) and not origin.finished:
        raise PasserbyError(f"{recording}: half imported. Import {origin.input} into it again.")


class Fingerprint:
    """Of an input's content, so that it is known again when it has been moved or renamed."""

    def __init__(self, path: Path, mount: Mount | None = None) -> None:
        self._name = path.resolve().name
        self._readings, self._cameras = hashlib.sha256(), hashlib.sha256(repr(mount).encode())

    def taken_of(self, readings: Iterable[_Reading]) -> Iterator[_Reading]:
        for reading in readings:
            values = _values(reading)
            self._readings.update(f"{reading.number} {values.shape}".encode())
            self._readings.update(values.tobytes())
            if isinstance(reading, Frame) and (camera := reading.camera):
                lens = camera.fx, camera.fy, camera.cx, camera.cy, camera.depth_unit_m
                self._cameras.update(
                    repr((*map(float, lens), camera.lens(), camera.mount)).encode()
                )
            if isinstance(reading, Scan):
                self._readings.update(f"{reading.first_angle} {reading.angle_step}".encode())
            yield reading

    def take_map(self, grid: Map) -> None:
        self._readings.update(f"{grid.free.shape} {grid.resolution_m} {grid.origin}".encode())
        self._readings.update(grid.shades().tobytes())

    def origin(self) -> Origin:
        return Origin(
            input=self._name,
            readings_sha256=self._readings.hexdigest(),
            cameras_sha256=self._cameras.hexdigest(),
        )


def _values(reading: Frame | Cloud | Scan) -> NDArray[Any]:
    if isinstance(reading, Scan):
        return reading.ranges
    return reading.depth if isinstance(reading, Frame) else reading.points

"""`import.json`: which input a recording was made of, so that no other is ever mixed in."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import write_json
from passerby.sensors.camera import Mount
from passerby.sensors.readings import Cloud, Frame
from passerby.settings import Settings, read_yaml

_FILE = "import.json"


class Origin(Settings):
    input: str  # only its name, since recordings are shared
    readings_sha256: str
    cameras_sha256: str
    finished: bool = False

    def write(self, recording: Path) -> None:
        write_json(recording / _FILE, self.model_dump())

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


def check_finished(recording: Path) -> None:
    if (origin := read_origin(recording)) and not origin.finished:
        raise PasserbyError(f"{recording}: half imported. Import {origin.input} into it again.")


class Fingerprint:
    """Of an input's content, so that it is known again when it has been moved or renamed."""

    def __init__(self, path: Path, mount: Mount | None) -> None:
        self._name = path.resolve().name
        self._readings, self._cameras = hashlib.sha256(), hashlib.sha256(repr(mount).encode())

    def taken_of(self, readings: Iterable[Frame | Cloud]) -> Iterator[Frame | Cloud]:
        for reading in readings:
            values = reading.depth if isinstance(reading, Frame) else reading.points
            self._readings.update(f"{reading.number} {values.shape}".encode())
            self._readings.update(values.tobytes())
            if isinstance(reading, Frame) and (camera := reading.camera):
                lens = camera.fx, camera.fy, camera.cx, camera.cy, camera.depth_unit_m
                self._cameras.update(
                    repr((*map(float, lens), camera.lens(), camera.mount)).encode()
                )
            yield reading

    def origin(self) -> Origin:
        return Origin(
            input=self._name,
            readings_sha256=self._readings.hexdigest(),
            cameras_sha256=self._cameras.hexdigest(),
        )

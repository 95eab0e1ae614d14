"""A laser's recording as a folder: `scans.mcap`, with `labels.csv` or `region.yaml`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from passerby.errors import PasserbyError
from passerby.files import atomically, is_there
from passerby.recordings.bags import open_bag
from passerby.recordings.labels import SCANS
from passerby.ros.encoding import scan_message
from passerby.ros.messages import SCAN, header, serialize, typestore
from passerby.sensors.readings import Scan, Source
from passerby.settings import Settings, read_yaml

REGION = "region.yaml"


class Region(Settings):
    """Every segment inside the polygon is a leg, and nothing is known outside. Or nobody is in
    any scan."""

    people_inside: list[tuple[float, float]] | None = Field(None, min_length=3, max_length=1000)
    people: Literal["none"] | None = None

    @field_validator("people_inside")
    @classmethod
    def _encloses_something(cls, corners: list[tuple[float, float]] | None) -> Any:
        if corners and np.linalg.matrix_rank(np.subtract(corners, corners[0]), 1e-6) < 2:
            raise ValueError("its corners are in one line, so give a polygon round the people")
        return corners

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if (self.people is None) == (self.people_inside is None):
            raise ValueError("give either `people_inside` with a polygon, or `people: none`")
        return self

    def holds(self, points: NDArray[np.complex128]) -> NDArray[np.bool_]:
        """The polygon winds round a point that is inside it."""
        corners = np.array(self.people_inside or [(0, 0)]) @ np.array([1, 1j]) - points[:, None]
        winding = np.angle(corners * np.roll(corners, 1, axis=1).conj()).sum(axis=1)
        return np.asarray(np.abs(winding) > np.pi)


@dataclass(frozen=True)
class ScanRecording:
    path: Path

    @cached_property
    def _source(self) -> Source:
        if not (self.path / SCANS).is_file():
            raise PasserbyError(f"{self.path}: holds no {SCANS}. Make it with `passerby import`.")
        source = open_bag(self.path / SCANS)
        if source.kind != "scan":
            raise PasserbyError(f"{self.path / SCANS}: holds more than scans. Import it.")
        return source

    @cached_property
    def region(self) -> Region | None:
        return read_yaml(self.path / REGION, Region) if is_there(self.path / REGION) else None

    @cached_property
    def numbers(self) -> list[int]:
        """A damaged message leaves a gap."""
        return [scan.number for scan in self]

    def __len__(self) -> int:
        return len(self._source)

    def __iter__(self) -> Iterator[Scan]:
        return (reading for reading in self._source if isinstance(reading, Scan))


def write_scans(path: Path, scans: Iterable[Scan]) -> None:
    """A scan's frame number is its place in the file."""
    with atomically(path) as partial, TemporaryDirectory(dir=partial.parent) as scratch:
        bag = Writer(Path(scratch, "scans"), version=9, storage_plugin=StoragePlugin.MCAP)
        bag.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        with bag:
            topic, time = bag.add_connection("/scan", SCAN, typestore=typestore()), 0
            for scan in scans:
                stamp = scan.stamp if scan.stamp and 0 < scan.stamp < 2**31 else None
                message = scan_message(scan, header(stamp, scan.placement.frame_id or "laser"))
                time = max(time, round((stamp or 0) * 1e9))  # other readers sort by it
                bag.write(topic, time, serialize(message))
        Path(scratch, "scans", SCANS).rename(partial)

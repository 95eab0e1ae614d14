"""A recording as a folder: `depth/*.png`, `camera.yaml`, `labels.csv` and `frames.csv`."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.files import atomically
from passerby.recordings.image import read_depth, write_depth
from passerby.recordings.labels import Label, format_labels, read_labels, read_rows
from passerby.sensors.camera import Camera


@dataclass(frozen=True)
class Frame:
    number: int
    stamp: float | None
    depth: NDArray[np.uint16]


@dataclass(frozen=True)
class Recording:
    """Frames are read as they are needed, so memory does not grow with the length."""

    path: Path
    camera: Camera
    images: dict[int, Path]
    stamps: dict[int, float] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.images)

    def __iter__(self) -> Iterator[Frame]:
        return map(self.frame, self.images)

    def frame(self, number: int) -> Frame:
        return Frame(number, self.stamps.get(number), read_depth(self.images[number], self.camera))

    def labelled(self) -> Iterator[tuple[Frame, list[Label]]]:
        """Only the frames that have a row: an unlabelled frame is never taken for an empty one."""
        for number, people in sorted(read_labels(self.path / "labels.csv").items()):
            yield self.frame(number), people


def open_folder(path: Path, camera: Camera) -> Recording:
    stamps = _read_stamps(path / "frames.csv") if (path / "frames.csv").exists() else {}
    return Recording(path, camera, _number_images(path / "depth"), stamps)


def _number_images(folder: Path) -> dict[int, Path]:
    images: dict[int, Path] = {}
    for image in folder.glob("[!.]*.[pP][nN][gG]"):
        if not image.stem.isdecimal():
            raise PasserbyError(f"{image}: not named by a frame number. Name it like 000012.png.")
        if (twin := images.setdefault(int(image.stem), image)) != image:
            raise PasserbyError(f"{image}: has the frame number of {twin.name}. Rename one.")
    if not images:
        raise PasserbyError(f"{folder}: no depth images. A recording has depth/000000.png and on.")
    return dict(sorted(images.items()))


def _read_stamps(path: Path) -> dict[int, float]:
    stamps = {}
    for line, row in read_rows(path, ("frame", "stamp")):
        try:
            if row["stamp"] and math.isfinite(stamp := float(row["stamp"])):
                stamps[int(float(row["frame"]))] = stamp
        except (ValueError, OverflowError):
            raise PasserbyError(
                f"{path}, row {line}: frame {row['frame']!r} or stamp {row['stamp']!r} is not a "
                "number. Give the frame's number and its time in seconds."
            ) from None
    return stamps


def write_recording(
    path: Path, camera: Camera, frames: Iterable[tuple[NDArray[np.uint16], Sequence[Label]]]
) -> None:
    with atomically(path) as partial:
        (partial / "depth").mkdir(parents=True)
        labels = {}
        for number, (depth, people) in enumerate(frames):
            write_depth(partial / "depth" / f"{number:06}.png", depth)
            labels[number] = people
        (partial / "camera.yaml").write_text(camera.to_yaml())
        (partial / "labels.csv").write_text(format_labels(labels))

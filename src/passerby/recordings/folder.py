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
from passerby.sensors.pose import Pose
from passerby.sensors.readings import Frame

Moment = tuple[float | None, Pose | None]  # a frame's stamp and odometry
_POSE = ("x", "y", "yaw_deg")


@dataclass(frozen=True)
class Recording:
    """Frames are read as they are needed, so memory does not grow with the length."""

    path: Path
    camera: Camera
    images: dict[int, Path]
    moments: dict[int, Moment] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.images)

    def __iter__(self) -> Iterator[Frame]:
        return map(self.frame, self.images)

    @property
    def numbers(self) -> list[int]:
        return list(self.images)

    def frame(self, number: int) -> Frame:
        stamp, odometry = self.moments.get(number, (None, None))
        depth = read_depth(self.images[number], self.camera)
        return Frame(number, stamp, depth, self.camera, odometry=odometry)

    def labelled(self) -> Iterator[tuple[Frame, list[Label]]]:
        """Only the frames that have a row: an unlabelled frame is never taken for an empty one."""
        for number, people in sorted(read_labels(self.path / "labels.csv").items()):
            yield self.frame(number), people


def open_folder(path: Path, camera: Camera) -> Recording:
    images = by_frame_number((path / "depth").glob("[!.]*.[pP][nN][gG]"))
    if not images:
        raise PasserbyError(
            f"{path / 'depth'}: no depth images. A recording has depth/000000.png and on."
        )
    return Recording(path, camera, images, read_moments(path))


def by_frame_number(files: Iterable[Path]) -> dict[int, Path]:
    images: dict[int, Path] = {}
    for image in files:
        if not image.stem.isdecimal():
            raise PasserbyError(f"{image}: not named by a frame number. Name it like 000012.png.")
        if (twin := images.setdefault(int(image.stem), image)) != image:
            raise PasserbyError(f"{image}: has the frame number of {twin.name}. Rename one.")
    return dict(sorted(images.items()))


def read_moments(folder: Path) -> dict[int, Moment]:
    """From `frames.csv`, which is optional. A blank cell is unknown."""
    path = folder / "frames.csv"
    moments: dict[int, Moment] = {}
    for line, row in read_rows(path, ("frame", "stamp"), _POSE) if path.exists() else ():
        try:
            stamp, *pose = (float(row[column] or "nan") for column in ("stamp", *_POSE))
            number = int(float(row["frame"]))
        except (ValueError, OverflowError) as error:
            raise PasserbyError(
                f"{path}, row {line}: {error}. Give the frame's number, its time in seconds, "
                "and metres and degrees."
            ) from None
        known = list(map(math.isfinite, pose))
        if any(known) and not all(known):
            raise PasserbyError(f"{path}, row {line}: half a pose. Give x, y and yaw_deg, or none.")
        moment = stamp if math.isfinite(stamp) else None, Pose(*pose) if all(known) else None
        if moments.setdefault(number, moment) != moment:
            raise PasserbyError(
                f"{path}, row {line}: frame {number} again. Remove one of its rows."
            )
    return moments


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

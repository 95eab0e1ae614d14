"""A recording as a folder: `depth/*.png`, `camera.yaml`, `labels.csv` and `frames.csv`."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError, accessing
from passerby.files import atomically, is_there
from passerby.recordings.image import read_depth, write_depth
from passerby.recordings.labels import Label, format_labels, frame_number, read_labels, read_rows
from passerby.sensors.camera import Camera
from passerby.sensors.pose import Pose
from passerby.sensors.readings import Frame

Moment = tuple[float | None, Pose | None]  # a frame's stamp and odometry
_POSE = ("x", "y", "yaw_deg")
_ROUNDED_EPOCH = re.compile(r"1(\.\d{1,5})?e\+(09|12|15|18)")  # as a spreadsheet shows Unix time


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
    images = by_frame_number(files_in(path / "depth", [".png"]))
    if not images:
        raise PasserbyError(
            f"{path / 'depth'}: no depth images. A recording has depth/000000.png and on."
        )
    return Recording(path, camera, images, read_moments(path))


def files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Not by `glob`, to which a folder that may not be read looks empty."""
    with accessing(folder):
        files = list(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.suffix.lower() in suffixes and file.name[0] != "."]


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
    with accessing(path):
        rows = read_rows(path, ("frame", "stamp"), _POSE) if is_there(path) else ()
    for line, row in rows:
        try:
            stamp, *pose = (float(row[column] or "nan") for column in ("stamp", *_POSE))
            number = frame_number(row["frame"])
        except (ValueError, OverflowError) as error:
            raise PasserbyError(
                f"{path}, row {line}: {error}. Give the frame's number, its time in seconds, "
                "and metres and degrees."
            ) from None
        if _ROUNDED_EPOCH.fullmatch(row["stamp"]):
            raise PasserbyError(
                f"{path}, row {line}: a spreadsheet has rounded the stamp to {row['stamp']}. "
                "Restore the file, and save that column with all its digits."
            )
        known = list(map(math.isfinite, pose))
        if any(known) and not all(known):
            raise PasserbyError(f"{path}, row {line}: half a pose. Give x, y and yaw_deg, or none.")
        moment = _in_seconds(stamp), Pose(*pose) if all(known) else None
        if moments.setdefault(number, moment) != moment:
            raise PasserbyError(
                f"{path}, row {line}: frame {number} again. Remove one of its rows."
            )
    return moments


def _in_seconds(stamp: float) -> float | None:
    """Unix time is known by its size, also in milli-, micro- or nanoseconds."""
    seconds = (stamp / parts for parts in (1e3, 1e6, 1e9) if 1e9 <= stamp / parts < 2e9)
    return next(seconds, stamp) if math.isfinite(stamp) else None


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

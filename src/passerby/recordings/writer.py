"""Writes a recording a frame at a time, so that it is whole wherever it stops."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.files import atomically, write_text
from passerby.recordings.image import write_depth
from passerby.recordings.labels import Label, format_labels
from passerby.sensors.camera import Camera
from passerby.sensors.pose import Pose

FRAMES_HEADER = "frame,stamp,x,y,yaw_deg\n"


def format_moment(number: int, stamp: float | None, odometry: Pose | None) -> str:
    """A row of `frames.csv`."""
    pose = (odometry.x, odometry.y, odometry.yaw_deg) if odometry else (None, None, None)
    cells = ("" if value is None else f"{value:.6f}" for value in (stamp, *pose))
    return f"{number},{','.join(cells)}\n"


class RecordingWriter:
    """A context manager. Images and stamps are on disk as they come, and labels at the end."""

    def __init__(self, path: str | PathLike[str], camera: Camera) -> None:
        self.path, self.frames = Path(path), 0
        self._shape = camera.height, camera.width
        self._labels: dict[int, Sequence[Label]] = {}
        try:
            if self.path.exists() and any(self.path.iterdir()):
                raise PasserbyError(f"{path}: not empty. Give a new folder for the recording.")
            (self.path / "depth").mkdir(parents=True)
            write_text(self.path / "camera.yaml", camera.to_yaml())
            write_text(self.path / "labels.csv", format_labels({}))
            self._table = (self.path / "frames.csv").open("w", encoding="utf-8", buffering=1)
        except OSError as error:
            raise PasserbyError(f"{path}: {error.strerror}. Give another folder.") from None
        self._table.write(FRAMES_HEADER)

    def add(
        self,
        depth: NDArray[np.uint16],
        stamp: float | None = None,
        odometry: Pose | None = None,
        labels: Sequence[Label] | None = None,
    ) -> None:
        """With no `labels` the frame is unlabelled. An empty list says that nobody is there."""
        if depth.dtype != np.uint16 or depth.shape != self._shape:
            raise PasserbyError(
                f"{self.path}: the image is {depth.dtype} of shape {depth.shape}. "
                f"Give uint16 in the camera's unit, of shape {self._shape}."
            )
        number = self.frames
        self.frames += 1
        try:
            # The row goes first: a row with no image is harmless, and the reverse loses a stamp.
            self._table.write(format_moment(number, stamp, odometry))
            with atomically(self.path / "depth" / f"{number:06}.png") as partial:
                write_depth(partial, depth)
        except OSError as error:
            raise PasserbyError(
                f"{self.path}: {error.strerror}. The frames so far are kept. Check the disk."
            ) from None
        if labels is not None:
            self._labels[number] = labels

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._table:
            if self._labels:
                write_text(self.path / "labels.csv", format_labels(self._labels))

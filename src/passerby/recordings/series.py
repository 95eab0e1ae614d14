"""Depth images, arrays or clouds in files, as readings."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.recordings.entries import CLOUD_SUFFIXES, Entry
from passerby.recordings.image import read_image
from passerby.recordings.npy import read_layer
from passerby.sensors.camera import Camera
from passerby.sensors.readings import Cloud, Frame, Kind
from passerby.sensors.units import cannot_be_metres, from_floats, to_millimetres

_LIBFREENECT2_SHAPES = ((424, 512), (1082, 1920))  # its depth, and that mapped onto the colour
_MILLIMETRES = "The floats are too large to be metres, and were not read as such."


class MaybeMirroredError(PasserbyError):
    """Nothing in an image tells whether it has been flipped back."""


@dataclass
class Series:
    """`float_unit_m` and `mirrored` are None where the user has not said."""

    path: Path
    entries: list[Entry]
    camera: Camera | None = None
    float_unit_m: float | None = None
    mirrored: bool | None = None
    notes: list[str] = field(default_factory=list)
    topic: str | None = None

    @property
    def kind(self) -> Kind:
        return "cloud" if self.entries[0].path.suffix.lower() in CLOUD_SUFFIXES else "depth"

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Frame | Cloud]:
        for entry in self.entries:
            if self.kind == "cloud":
                yield Cloud(entry.number, entry.stamp, _read_cloud(entry.path))
            else:
                yield self._frame(entry)

    def _frame(self, entry: Entry) -> Frame:
        number, path, stamp, odometry, layer = entry
        values = read_layer(path, layer) if path.suffix.lower() == ".npy" else read_image(path)
        if values.dtype.kind != "f":
            return Frame(number, stamp, _as_steps(path, values), self.camera, odometry=odometry)
        depth, metric = self._from_floats(path, values)
        frame = Frame(number, stamp, depth, odometry=odometry, metric=metric)
        return frame.seen_by(self.camera) if self.camera else frame

    def _from_floats(self, path: Path, values: NDArray[Any]) -> tuple[NDArray[np.uint16], bool]:
        if cannot_be_metres(values):
            if self.mirrored is None and values.shape in _LIBFREENECT2_SHAPES:
                raise MaybeMirroredError(
                    f"{path}: float millimetres as libfreenect2 gives them, with left and right "
                    "swapped. Give --mirrored, or --no-mirrored if they have been flipped back."
                )
            if self.float_unit_m is None and _MILLIMETRES not in self.notes:
                self.notes.append(_MILLIMETRES)
        if self.float_unit_m is None:
            return from_floats(values)
        return to_millimetres(values, self.float_unit_m), True


def _as_steps(path: Path, values: NDArray[np.integer]) -> NDArray[np.uint16]:
    if not np.can_cast(values.dtype, np.uint16) and not 0 <= values.min() <= values.max() <= 65535:
        raise PasserbyError(
            f"{path}: its values run from {values.min()} to {values.max()}, which is not 16-bit "
            "depth. Save uint16 millimetres, or float metres."
        )
    return np.ascontiguousarray(values, np.uint16)


def _read_cloud(path: Path) -> NDArray[np.float32]:
    if path.suffix.lower() == ".pcd":
        from passerby.recordings.pcd import read_pcd

        return read_pcd(path)
    from passerby.recordings.ply import read_ply

    return read_ply(path)

"""What every input, live or on disk, is turned into."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera
from passerby.sensors.pose import Placement, Pose
from passerby.sensors.units import MILLIMETRE

Kind = Literal["depth", "cloud", "scan"]


@dataclass(frozen=True)
class Frame:
    """A depth image, in `camera.depth_unit_m`, or in millimetres if the camera is unknown.

    `camera.mount` is only ever what the user has stated. Its size is what its source has claimed,
    which may not be the image's.
    """

    number: int
    stamp: float | None
    depth: NDArray[np.uint16]
    camera: Camera | None = None
    placement: Placement = field(default_factory=Placement)
    odometry: Pose | None = None
    metric: bool = False  # made from floats of a known unit, so surely in millimetres
    lasers: "Lasers" = field(default_factory=dict)

    @property
    def unit_m(self) -> float:
        return self.camera.depth_unit_m if self.camera else MILLIMETRE

    def seen_by(self, camera: Camera) -> Self:
        """With other intrinsics. The frame's own mount and unit stay, unless `camera` has some."""
        unit_m = self.unit_m if camera.depth_unit_m == MILLIMETRE else camera.depth_unit_m
        mount = camera.mount or (self.camera.mount if self.camera else None)
        camera = replace(camera, depth_unit_m=MILLIMETRE if self.metric else unit_m, mount=mount)
        return replace(self, camera=camera)


@dataclass(frozen=True)
class Cloud:
    """`points` is (rows, columns, 3), with one row if there is no grid. NaN is no reading."""

    number: int
    stamp: float | None
    points: NDArray[np.float32]
    placement: Placement = field(default_factory=Placement)
    lasers: "Lasers" = field(default_factory=dict)


@dataclass(frozen=True)
class Scan:
    """A 2D laser's sweep, in metres and radians. NaN is no return."""

    number: int
    stamp: float | None
    ranges: NDArray[np.float32]
    first_angle: float
    angle_step: float
    placement: Placement = field(default_factory=Placement)
    lasers: "Lasers" = field(default_factory=dict)


Reading = Frame | Cloud | Scan
# The robot's other lasers by topic, each with its scan that is nearest in time, if it has any.
Lasers = Mapping[str, Scan | None]


class Source(Protocol):
    """Readings of one kind, read as they are needed. It can be gone through more than once."""

    @property
    def path(self) -> Path: ...

    @property
    def kind(self) -> Kind: ...

    @property
    def topic(self) -> str | None: ...

    @property
    def notes(self) -> Sequence[str]:
        """What the user should know, such as that the file is cut short. Whole after a pass."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Reading]: ...

"""What every input, live or on disk, is turned into."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera
from passerby.sensors.pose import Placement, Pose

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


@dataclass(frozen=True)
class Cloud:
    """`points` is (rows, columns, 3), with one row if there is no grid. NaN is no reading."""

    number: int
    stamp: float | None
    points: NDArray[np.float32]
    placement: Placement = field(default_factory=Placement)


@dataclass(frozen=True)
class Scan:
    """A 2D laser's sweep, in metres and radians. NaN is no return."""

    number: int
    stamp: float | None
    ranges: NDArray[np.float32]
    first_angle: float
    angle_step: float
    placement: Placement = field(default_factory=Placement)


Reading = Frame | Cloud | Scan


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

"""What the floor fit sees of a depth image, and the planes in it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera, Mount
from passerby.sensors.kernels.planes import band_m, likeliest, refine, split
from passerby.sensors.kernels.surfels import sample_nearness, to_surfels

# In the optical frame: the unit normal towards the lens, then the lens's distance.
Plane = NDArray[np.float64]

BLIND_BELOW = 0.01  # the share of pixels with a reading
MIN_SURFELS = 20
_CELLS = 3000
_MAX_PLANES = 14


@dataclass(frozen=True)
class Sketch:
    """A depth image in a few thousand cells. `nearness` is one over the depth, or 0."""

    nearness: NDArray[np.float32]
    rays: NDArray[np.float32]

    @cached_property
    def surfels(self) -> NDArray[np.float32]:
        return to_surfels(self.nearness, self.rays)

    @property
    def blind(self) -> bool:
        return len(self.surfels) <= BLIND_BELOW * self.nearness.size

    def scaled(self, factor: float) -> "Sketch":
        return Sketch(self.nearness / np.float32(factor), self.rays)

    def on(self, plane: Plane) -> NDArray[np.float32]:
        """The points on a plane."""
        return split(self.surfels, plane)[0][:, :3]

    def share_on(self, plane: Plane) -> float:
        return len(self.on(plane)) / max(len(self.surfels), 1)

    def gap(self, told: Plane, seen: Plane) -> float:
        """How far the points on `seen` are from `told`, in widths of their band."""
        points = self.on(seen)
        gaps = (points @ (told - seen)[:3] + (told - seen)[3]) / band_m(points[:, 2])
        return math.sqrt(gaps @ gaps / max(len(gaps), 1))

    def share_beneath(self, plane: Plane) -> float:
        """The share of the readings that a floor there would have hidden."""
        heights = self.surfels[:, :3] @ plane[:3].astype(np.float32) + plane[3]
        beneath = np.count_nonzero(heights < -4 * band_m(self.surfels[:, 2]))
        return float(beneath / max(len(heights), 1))

    @cached_property
    def planes(self) -> list[Plane]:
        """The largest planes, each found among the surfels that the ones before have left."""
        planes: list[Plane] = []
        left = self.surfels
        for _ in range(_MAX_PLANES):
            if np.isnan(seed := likeliest(left))[0]:
                break
            plane = refine(left, refine(left, seed, 0.3, 1), 0.3, 1)
            on, left = split(left, plane)
            if len(on) >= MIN_SURFELS and not any(alike(plane, other) for other in planes):
                planes.append(plane)
        return planes


class Sketcher:
    def __init__(self, camera: Camera) -> None:
        self._step = step = max(1, round(math.sqrt(camera.width * camera.height / _CELLS)))
        middles = camera.rays()[step // 2 :: step, step // 2 :: step]
        self._rays = middles[: camera.height // step, : camera.width // step].copy()

    def __call__(self, depth: NDArray[np.uint16], unit_m: float) -> Sketch:
        return Sketch(sample_nearness(depth, unit_m, self._step), self._rays)


def plane_of(mount: Mount) -> Plane:
    return np.append(mount.rotation()[2], mount.height_m)


def mount_of(plane: Plane) -> Mount:
    """Rounded, so that a mount comes back exactly from a transform that was made of it."""
    values = float(plane[3]), pitch_deg(plane), roll_deg(plane)
    return Mount(*(round(value, 6) + 0.0 for value in values))


def tilt_between(one: Plane, other: Plane) -> float:
    """In degrees."""
    return math.degrees(math.acos(max(-1.0, min(1.0, float(one[:3] @ other[:3])))))


def alike(one: Plane, other: Plane) -> bool:
    """Whether two fits may be of the same surface."""
    return bool(abs(one[3] - other[3]) < 0.15) and tilt_between(one, other) < 6


def pitch_deg(plane: Plane) -> float:
    return math.degrees(math.atan2(-plane[2], math.hypot(plane[0], plane[1])))


def roll_deg(plane: Plane) -> float:
    return math.degrees(math.atan2(-plane[0], -plane[1]))

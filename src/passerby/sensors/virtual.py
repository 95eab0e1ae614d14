"""A camera that stands in for whatever made a cloud."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera
from passerby.sensors.kernels.splat import splat
from passerby.sensors.pose import Transform

Points = NDArray[np.float32]  # (count, 3)


@dataclass(frozen=True, eq=False)
class VirtualCamera:
    camera: Camera
    to_cloud: Transform  # from its optical frame
    spacing_m: float = 0.0  # how far apart the points lie where they are densest

    @cached_property
    def matrix(self) -> NDArray[np.float32]:
        """From a point of the cloud to its pixel, times its depth."""
        lens = self.camera
        intrinsics = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        return np.asarray(intrinsics @ np.linalg.inv(self.to_cloud)[:3], np.float32)

    def locate(self, points: Points) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Each point's pixel (column, row), which is NaN behind the lens, and its depth."""
        seen = points.astype(np.float64) @ self.matrix[:, :3].T + self.matrix[:, 3]
        return seen[:, :2] / np.where(seen[:, 2:] > 0, seen[:, 2:], np.nan), seen[:, 2]

    def sees(self, points: Points) -> NDArray[np.bool_]:
        pixels = self.locate(points)[0] + 0.5
        return np.asarray(
            ((pixels >= 0) & (pixels < (self.camera.width, self.camera.height))).all(1)
        )

    def draw(self, points: Points, reach: float = 0.0) -> NDArray[np.float32]:
        """Depth in metres, and infinity where there is no point."""
        image = np.full((self.camera.height, self.camera.width), np.inf, np.float32)
        splat(points, self.matrix, image, reach)
        return image

    def render(self, points: Points) -> NDArray[np.float32]:
        """As `draw`, with the gaps closed that a voxel filter leaves in near things."""
        image = self.draw(points)
        reach = 0.75 * self.spacing_m * self.camera.fx
        if reach > 0.75 * image.min():
            return np.where(np.isinf(image), self.draw(points, reach), image)
        return image


def sample(points: Points, count: int) -> tuple[Points, NDArray[np.intp]]:
    """The readings among `count` evenly scattered points, and their indices."""
    indices = np.arange(len(points))
    if len(points) > count:  # the golden ratio's steps never fall in with a row's length
        indices = (np.arange(count) * 0.6180339887498949 % 1 * len(points)).astype(np.intp)
    x, y, z = np.abs(points[indices].T)
    with np.errstate(over="ignore", invalid="ignore"):
        size = x + y + z
    indices = indices[(size > 0) & (size < 1e9)]
    return points[indices], indices

"""Whether a frame shows anything that the last kept one did not."""

from collections.abc import Iterator
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera

Metres = NDArray[np.float32]  # NaN is no reading

_FOCAL_LENGTH = 180  # of the thinned image, in which a body at 15 m is still 5 pixels wide
_LEAST_STEP_M = 0.08
_NOISE_MARGIN = 6  # times the median difference, which is 4 standard deviations
_MOST_NOISE_PER_M = 0.02  # in inverse depth. Any more is the camera's own motion
_TILE = 12  # pixels
_LEAST_AREA_M2 = 0.02  # about a face
_LEAST_PIXELS = 8


class Duplicates:
    """Frames are compared with the last one kept, so that slow motion adds up.

    No model is asked, since the people whom it misses are those most worth labelling.
    """

    def __init__(self, camera: Camera) -> None:
        self._stride = max(round(camera.fx / _FOCAL_LENGTH), 1)
        self._pixel_m2 = self._stride**2 / (camera.fx * camera.fy)  # at one metre
        self._unit_m = np.float32(camera.depth_unit_m)
        self._kept: Metres | None = None

    def keep(self, depth: NDArray[np.uint16]) -> None:
        self._kept = self._thinned(depth)

    def __contains__(self, depth: NDArray[np.uint16]) -> bool:
        if (old := self._kept) is None:
            return False
        new = self._thinned(depth)
        noise = _noise(old, new)
        return not (self._shows_more(new, old, noise) or self._shows_more(old, new, noise))

    def _thinned(self, depth: NDArray[np.uint16]) -> Metres:
        some = depth[:: self._stride, :: self._stride]
        return np.where((some > 0) & (some < 65535), some * self._unit_m, np.float32("nan"))

    def _shows_more(self, one: Metres, other: Metres, noise: float) -> bool:
        """Whether `one` has a patch before all that `other` has there. Edges flicker by a pixel,
        and speckles come and go, so neither counts."""
        nearest = reduce(np.fmin, _shifts(np.pad(other, 1, constant_values=np.nan), 3))
        before = one + _LEAST_STEP_M + noise * one**2 < np.nan_to_num(nearest, nan=np.inf)
        solid = reduce(np.logical_and, _shifts(before, 2))
        area = np.where(solid, one[1:, 1:] ** 2 * self._pixel_m2, 0)
        return bool(((_sums(area) > _LEAST_AREA_M2) & (_sums(solid) >= _LEAST_PIXELS)).any())


def _noise(old: Metres, new: Metres) -> float:
    """Measured on the pair itself, since a stereo camera has ten times a Kinect2's."""
    gaps = np.abs(1 / old[::3, ::3] - 1 / new[::3, ::3])
    gaps = gaps[np.isfinite(gaps)]
    return min(_NOISE_MARGIN * float(np.median(gaps)), _MOST_NOISE_PER_M) if gaps.size else 0.0


def _shifts(image: NDArray[Any], side: int) -> Iterator[NDArray[Any]]:
    """One view for each pixel of a square window."""
    rows, columns = (size - side + 1 for size in image.shape)
    return (image[r : r + rows, c : c + columns] for r, c in product(range(side), repeat=2))


def _sums(image: NDArray[Any]) -> NDArray[Any]:
    """Over overlapping windows of four tiles, so that a tile's border splits no patch."""
    for axis in (0, 1):
        image = np.add.reduceat(image, range(0, image.shape[axis], _TILE), axis, np.float32)
    return np.asarray(sum(_shifts(np.pad(image, 1), 2)))

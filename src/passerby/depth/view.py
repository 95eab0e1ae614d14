"""A depth image, checked and in the one form that the kernels read."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.depth.kernels.speckle import despeckle, speckled_share
from passerby.errors import PasserbyError
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.units import MILLIMETRE, from_metres

_FAULTY_FROM = 0.2  # of the image speckled, which no working camera comes near
_rotation = lru_cache(maxsize=8)(Mount.rotation)


@dataclass(frozen=True)
class View:
    depth: NDArray[np.uint16]
    unit_m: float
    rotation: NDArray[np.float64]
    height_m: float


class Viewer:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera

    def __call__(self, image: ArrayLike) -> View:
        """From the camera's stated mount."""
        if self._camera.mount is None:
            raise PasserbyError(
                "the camera has no mount, so the floor is unknown. "
                "Add `mount: {height_m: …, pitch_deg: …, roll_deg: …}` to its YAML."
            )
        return self.mounted(*self.checked(image), self._camera.mount)

    @staticmethod
    def mounted(depth: NDArray[np.uint16], unit_m: float, mount: Mount) -> View:
        return View(depth, unit_m, _rotation(mount), mount.height_m)

    def checked(self, image: ArrayLike) -> tuple[NDArray[np.uint16], float]:
        """The readings, and the metres in one step of them.

        Noise would make hundreds of candidates, and pass for a view of nobody. So of a noisy
        image only the surfaces are kept, and one that has none is blind.
        """
        depth, unit_m = self._steps(image)
        return despeckle(depth) if speckled_share(depth) > _FAULTY_FROM else depth, unit_m

    def _steps(self, image: ArrayLike) -> tuple[NDArray[np.uint16], float]:
        depth, camera = np.asarray(image), self._camera
        if depth.ndim == 3 and depth.shape[2] == 1:
            depth = depth[..., 0]
        if depth.shape != (camera.height, camera.width):
            raise PasserbyError(
                f"the depth array's shape is {depth.shape}, but the camera's is "
                f"{(camera.height, camera.width)}. Pass one channel of depth, at that resolution."
            )
        if depth.dtype.kind == "f":
            return from_metres(depth), MILLIMETRE
        if depth.dtype.kind != "u" or depth.dtype.itemsize != 2:
            raise PasserbyError(
                f"the depth array is {depth.dtype}. "
                "Pass uint16 in the camera's unit, or floats in metres."
            )
        return np.require(depth, np.uint16, ["C", "A"]), camera.depth_unit_m

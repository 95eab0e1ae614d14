"""A depth image, checked and in the one form that the kernels read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.depth.kernels.voxels import to_millimetres
from passerby.errors import PasserbyError
from passerby.sensors.camera import Camera

_FURTHEST_M = 65.5  # what 16 bits of millimetres hold


@dataclass(frozen=True)
class View:
    depth: NDArray[np.uint16]
    unit_m: float
    rotation: NDArray[np.float64]
    height_m: float


class Viewer:
    def __init__(self, camera: Camera) -> None:
        if camera.mount is None:
            raise PasserbyError(
                "the camera has no mount, so the floor is unknown. "
                "Add `mount: {height_m: …, pitch_deg: …, roll_deg: …}` to its YAML."
            )
        self._camera = camera
        self._pose = camera.mount.rotation(), camera.mount.height_m

    def __call__(self, image: ArrayLike) -> View:
        depth, camera = np.asarray(image), self._camera
        if depth.ndim == 3 and depth.shape[2] == 1:
            depth = depth[..., 0]
        if depth.shape != (camera.height, camera.width):
            raise PasserbyError(
                f"the depth array's shape is {depth.shape}, but the camera's is "
                f"{(camera.height, camera.width)}. Pass one channel of depth, at that resolution."
            )
        if depth.dtype.kind == "f":
            return View(_from_metres(depth), 0.001, *self._pose)
        if depth.dtype.kind != "u" or depth.dtype.itemsize != 2:
            raise PasserbyError(
                f"the depth array is {depth.dtype}. "
                "Pass uint16 in the camera's unit, or floats in metres."
            )
        return View(np.require(depth, np.uint16, ["C", "A"]), camera.depth_unit_m, *self._pose)


def _from_metres(metres: NDArray[np.floating]) -> NDArray[np.uint16]:
    sample = metres[::16, ::16]
    readings = sample[(sample > 0) & (sample < 65535)]
    if np.count_nonzero(readings > _FURTHEST_M) > 0.95 * readings.size:
        raise PasserbyError(
            f"the depth's median is {np.median(readings):.0f}, which cannot be metres. "
            "Divide float millimetres by 1000."
        )
    with np.errstate(over="ignore"):
        return to_millimetres(np.require(metres, np.float32, ["C", "A"]))

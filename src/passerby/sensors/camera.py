"""A depth camera: its lens, its unit, and where it sits above the floor."""

import math
from dataclasses import asdict, dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import yaml
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.sensors.camera_file import CameraFile
from passerby.settings import read_yaml

MAX_SIDE_PIXELS = 4096
_OPTICAL_TO_BODY = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
_UNDISTORTION_STEPS = 30
_ROWS_IN_CACHE = 32
_UNDISTORTION_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Mount:
    """The camera's pose above the floor. Positive pitch looks down."""

    height_m: float
    pitch_deg: float = 0.0
    roll_deg: float = 0.0

    def __post_init__(self) -> None:
        if not 0 < self.height_m <= 10:
            raise PasserbyError(
                f"the mount's height_m is {self.height_m}. "
                "Give the lens's height above the floor in metres, above 0 and up to 10."
            )
        if not (abs(self.pitch_deg) <= 90 and abs(self.roll_deg) <= 360):
            raise PasserbyError(
                f"the mount's pitch_deg is {self.pitch_deg} and its roll_deg {self.roll_deg}. "
                "Give degrees, with the pitch between -90 and 90."
            )

    def floor_to_optical(self) -> NDArray[np.float64]:
        """4×4."""
        transform = np.eye(4)
        transform[:3, :3] = self.rotation().T
        transform[:3, 3] = -self.height_m * transform[:3, 2]
        return transform

    def rotation(self) -> NDArray[np.float64]:
        """From the optical frame (x right, y down, z ahead) to the floor frame."""
        pitch, roll = math.radians(self.pitch_deg), math.radians(self.roll_deg)
        cos, sin = math.cos, math.sin
        about_y = np.array([[cos(pitch), 0, sin(pitch)], [0, 1, 0], [-sin(pitch), 0, cos(pitch)]])
        about_x = np.array([[1, 0, 0], [0, cos(roll), -sin(roll)], [0, sin(roll), cos(roll)]])
        return np.asarray(about_y @ about_x @ _OPTICAL_TO_BODY)


@dataclass(frozen=True)
class Camera:
    """A pinhole camera. `distortion` is in OpenCV's order: k1, k2, p1, p2, k3, k4, k5, k6."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    depth_unit_m: float = 0.001
    mount: Mount | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "distortion", tuple(self.distortion))  # a list cannot be hashed
        if not (0 < self.width <= MAX_SIDE_PIXELS and 0 < self.height <= MAX_SIDE_PIXELS):
            raise PasserbyError(
                f"the image size is {self.width}×{self.height}. "
                f"Each side must be from 1 to {MAX_SIDE_PIXELS} pixels."
            )
        if not (1 <= self.fx < 1e6 and 1 <= self.fy < 1e6):
            raise PasserbyError(
                f"the focal length is {self.fx}, {self.fy}. Give a calibration's values, in pixels."
            )
        if not (0 <= self.cx <= self.width and 0 <= self.cy <= self.height):
            raise PasserbyError(
                f"the principal point ({self.cx}, {self.cy}) is outside the {self.width}×"
                f"{self.height} image. Give the intrinsics for this resolution."
            )
        if len(self.distortion) > 8 or not all(map(math.isfinite, self.distortion)):
            raise PasserbyError("the distortion must be up to 8 finite numbers, in OpenCV's order.")
        if not 1e-5 <= self.depth_unit_m <= 0.1:
            raise PasserbyError(
                f"depth_unit_m is {self.depth_unit_m}. "
                "Give the metres in one step of a 16-bit pixel: 0.001 for millimetres."
            )

    @classmethod
    def from_yaml(cls, path: str | PathLike[str]) -> Self:
        """Read ROS's CameraInfo YAML, with `depth_unit_m` and `mount` added."""
        file = read_yaml(Path(path), CameraFile)
        fx, _, cx, _, fy, cy, *_ = file.camera_matrix.data
        try:
            return cls(
                file.image_width,
                file.image_height,
                fx,
                fy,
                cx,
                cy,
                tuple(file.distortion_coefficients.data),
                file.depth_unit_m,
                Mount(**file.mount.model_dump()) if file.mount else None,
            )
        except PasserbyError as error:
            raise PasserbyError(f"{path}: {error}") from None

    def to_yaml(self) -> str:
        matrix = [self.fx, 0, self.cx, 0, self.fy, self.cy, 0, 0, 1]
        rational = len(self.distortion) > 5
        lens = self.lens()[: 8 if rational else 5]
        content: dict[str, object] = {
            "image_width": int(self.width),
            "image_height": int(self.height),
            "camera_matrix": {"rows": 3, "cols": 3, "data": list(map(float, matrix))},
            "distortion_model": "rational_polynomial" if rational else "plumb_bob",
            "distortion_coefficients": {"rows": 1, "cols": len(lens), "data": lens},
            "depth_unit_m": float(self.depth_unit_m),
        }
        if self.mount:
            content["mount"] = {key: float(value) for key, value in asdict(self.mount).items()}
        return yaml.safe_dump(content, sort_keys=False, default_flow_style=None)

    def lens(self) -> list[float]:
        """All eight distortion coefficients."""
        return [*map(float, self.distortion), *[0.0] * (8 - len(self.distortion))]

    def rays(self) -> NDArray[np.float32]:
        """Each pixel's direction in the optical frame, with z = 1: shape (height, width, 3)."""
        return _last_rays(self).copy() if any(self.distortion) else self._rays()

    def _rays(self) -> NDArray[np.float32]:
        rays = np.ones((self.height, self.width, 3), np.float32)
        rays[..., 0] = (np.arange(self.width) - self.cx) / self.fx
        rays[..., 1] = (np.arange(self.height)[:, None] - self.cy) / self.fy
        for top in range(0, self.height, _ROWS_IN_CACHE) if any(self.distortion) else ():
            x, y, _ = np.moveaxis(rays[top : top + _ROWS_IN_CACHE], -1, 0)
            x[:], y[:] = self._undistort(x.copy(), y.copy())
        return rays

    def widest_ray(self) -> float:
        """The tangent of the largest angle between the axis and any pixel's ray."""
        u, v = np.meshgrid(np.linspace(-1, self.width, 33), np.linspace(-1, self.height, 33))
        x, y = self._undistort((u - self.cx) / self.fx, (v - self.cy) / self.fy)
        return float(np.nan_to_num(np.hypot(x, y)).max())

    def project(self, points: NDArray[np.floating]) -> NDArray[np.floating]:
        """The pixels (column, row) at which optical-frame points appear."""
        x, y = points[..., 0] / points[..., 2], points[..., 1] / points[..., 2]
        gain, shift_x, shift_y = self._bend(x, y)
        columns, rows = (x * gain + shift_x) * self.fx, (y * gain + shift_y) * self.fy
        return np.stack([columns + self.cx, rows + self.cy], axis=-1)

    def _bend(
        self, x: NDArray[np.floating], y: NDArray[np.floating]
    ) -> tuple[NDArray[np.floating], ...]:
        """Brown-Conrady distortion: the radial gain and the tangential shift."""
        k1, k2, p1, p2, k3, k4, k5, k6 = self.lens()
        r2 = x * x + y * y
        gain = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        return gain, 2 * p1 * x * y + p2 * (r2 + 2 * x * x), p1 * (r2 + 2 * y * y) + 2 * p2 * x * y

    def _undistort(
        self, seen_x: NDArray[np.floating], seen_y: NDArray[np.floating]
    ) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Invert the lens by iteration. A pixel that no ray explains gets NaN, and is not used."""
        x, y = seen_x, seen_y
        with np.errstate(all="ignore"):
            for _ in range(_UNDISTORTION_STEPS):
                gain, shift_x, shift_y = self._bend(x, y)
                next_x, next_y = (seen_x - shift_x) / gain, (seen_y - shift_y) / gain
                step = np.abs(next_x - x) + np.abs(next_y - y)
                x, y = next_x, next_y
                if step.max() < _UNDISTORTION_TOLERANCE:
                    break
        settled = step < 1 / self.fx
        return np.where(settled, x, np.nan), np.where(settled, y, np.nan)


# Undoing a lens takes as long as several frames, and the floor and the detector both need it.
_last_rays = lru_cache(maxsize=1)(Camera._rays)

KINECT2 = Camera(512, 424, 365.456, 365.456, 254.878, 205.395, (0.0905, -0.268, 0.0, 0.0, 0.095))

"""A camera for a cloud with no grid: where it stands, how wide it sees, and how finely."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.pose import Transform
from passerby.sensors.virtual import Points, VirtualCamera, sample

_WIDEST = math.tan(math.radians(75))
_LONGEST_SIDE = 1280
_FOCAL_LENGTHS = np.geomspace(600, 30, 32)
_POINTS_PER_PIXEL = 1.5  # with fewer, a camera's own rows and columns leave empty lines
_LENS_HEIGHTS_M = np.arange(0.1, 3.01, 0.1)
_SPACING_CELL_M = 0.2
_USE_A_CAMERA = "The detector needs a depth camera's dense view: give its image or its cloud."


def fit_viewpoint(cloud: Points, last: VirtualCamera | None) -> VirtualCamera:
    """The view only ever widens from the `last`, so that it settles."""
    points, _ = sample(cloud, len(cloud))
    some, _ = sample(points, 30_000)
    if last and _ahead(some, last.to_cloud).mean() > 0.99:
        return replace(last, camera=_frame(points, last.to_cloud, last.camera.fx, last.camera))
    to_cloud = _stand(some)
    for focal in _FOCAL_LENGTHS:
        view = VirtualCamera(_frame(some, to_cloud, focal), to_cloud)
        filled = np.isfinite(view.draw(points))
        if len(points) >= _POINTS_PER_PIXEL * filled.sum():
            break
    else:
        raise PasserbyError(f"the cloud's {len(points)} points are too sparse. {_USE_A_CAMERA}")
    touching = min((filled[1:] & filled[:-1]).sum(), (filled[:, 1:] & filled[:, :-1]).sum())
    if touching < 0.4 * filled.sum():
        raise PasserbyError(
            f"the cloud's points lie on separate lines, as a spinning lidar's do. {_USE_A_CAMERA}"
        )
    return VirtualCamera(_frame(points, to_cloud, view.camera.fx), to_cloud, _spacing(points))


def _stand(points: Points) -> Transform:
    """Clouds come with z ahead (optical), with z behind (OpenGL), or with z up (a robot's)."""
    x, y, z = (points / np.linalg.norm(points, axis=1, keepdims=True)).mean(axis=0).tolist()
    upright = abs(z) < max(abs(x), abs(y))
    yaw = math.atan2(y, x) if abs(y) > 0.7 * x else 0.0
    to_cloud = _level(yaw) if upright else np.diag([1.0, np.sign(z) or 1, np.sign(z) or 1, 1])
    if _ahead(points, to_cloud).mean() < 0.9:
        raise PasserbyError(
            f"the points lie all around the sensor, as a spinning lidar's do. {_USE_A_CAMERA}"
        )
    hidden = _hidden_share(points, to_cloud)
    if upright:
        # In a base frame the origin is far below the lens. From the lens, no point hides another.
        raised = [_aim(points, yaw, height) for height in _LENS_HEIGHTS_M.tolist()]
        shares = [_hidden_share(points, pose) for pose in raised]
        if min(shares) < 0.7 * hidden - 0.01:
            hidden = min(shares)
            # The lowest of the best, since in a bare room nothing is hidden from above either.
            to_cloud = raised[int(np.argmax(np.array(shares) <= hidden + 0.001))]
    if hidden > 0.35:
        raise PasserbyError(
            f"{hidden:.0%} of the points lie behind others, so this is not one camera's view. "
            "Give a single frame's cloud, in the camera's own coordinates."
        )
    return to_cloud


def _level(yaw: float, pitch_deg: float = 0.0) -> Transform:
    cosine, sine = math.cos(yaw), math.sin(yaw)
    turn, pose = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]), np.eye(4)
    pose[:3, :3] = turn @ Mount(1, pitch_deg).rotation()
    return pose


def _aim(points: Points, yaw: float, height: float) -> Transform:
    ahead = points[:, 0] * math.cos(yaw) + points[:, 1] * math.sin(yaw)
    pitch = np.quantile(np.arctan2(height - points[:, 2], ahead), [0.01, 0.99]).mean()
    pose = _level(yaw, float(np.degrees(pitch).clip(-80, 80)))
    pose[2, 3] = height
    return pose


def _slopes(points: Points, to_cloud: Transform) -> NDArray[np.floating]:
    """x/z and y/z in the optical frame, as two rows. They are huge behind the lens."""
    optical = to_cloud[:3, :3].T @ points.T - (to_cloud[:3, 3] @ to_cloud[:3, :3])[:, None]
    return np.asarray(optical[:2] / np.maximum(optical[2], 1e-9))


def _ahead(points: Points, to_cloud: Transform) -> NDArray[np.bool_]:
    return np.asarray(np.abs(_slopes(points, to_cloud)).max(axis=0) < _WIDEST)


def _frame(points: Points, to_cloud: Transform, focal: float, last: Camera | None = None) -> Camera:
    """The smallest image that holds the points, the optical axis and the `last` image."""
    slopes = _slopes(points, to_cloud)
    slopes = slopes[:, np.abs(slopes).max(axis=0) < _WIDEST]
    low, high = slopes.min(axis=1, initial=0), slopes.max(axis=1, initial=0)
    if last:
        low = np.minimum(low, np.array([-last.cx, -last.cy]) / focal)
        high = np.maximum(
            high, np.array([last.width - 1 - last.cx, last.height - 1 - last.cy]) / focal
        )
    focal = round(min(float(focal), _LONGEST_SIDE / max(*(high - low).tolist(), 1e-3)), 2)
    (cx, cy), (right, below) = np.round(-low * focal).tolist(), np.round(high * focal).tolist()
    return Camera(int(cx + right) + 1, int(cy + below) + 1, focal, focal, cx, cy)


def _hidden_share(points: Points, to_cloud: Transform) -> float:
    # Pixels hold a few points each: enough to hide one another, but seldom across an edge.
    focal = max(0.6 * math.sqrt(len(points)), 20)
    view = VirtualCamera(_frame(points, to_cloud, focal), to_cloud)
    inside = points[view.sees(points)]
    pixels, depths = view.locate(inside)
    columns, rows = np.floor(pixels + 0.5).astype(np.intp).T
    return 1 - np.count_nonzero(depths < view.draw(points)[rows, columns] * 1.1) / len(points)


def _spacing(points: Points) -> float:
    """A surface with n points in a cube has them about the cube's side over √n apart."""
    cells = np.floor(points / _SPACING_CELL_M).astype(np.int64) @ np.array([1, 1 << 20, 1 << 40])
    counts = np.unique(cells, return_counts=True)[1]
    crowded = np.quantile(counts, 0.9, method="inverted_cdf", weights=counts)
    return _SPACING_CELL_M / math.sqrt(crowded)

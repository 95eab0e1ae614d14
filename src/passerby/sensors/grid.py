"""The pinhole camera behind an organised cloud, from where its points lie in the grid."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.sensors.camera import Camera
from passerby.sensors.virtual import Points, VirtualCamera

_TOLERANCE_PIXELS = 0.5


def explains(view: VirtualCamera, points: Points, pixels: NDArray[np.floating]) -> bool:
    hits = np.abs(view.locate(points)[0] - pixels) < _TOLERANCE_PIXELS
    return bool(hits.all(axis=1).mean() > 0.95)


def fit_grid(
    points: Points, pixels: NDArray[np.floating], size: tuple[int, int], last: Camera | None
) -> VirtualCamera | None:
    """None unless a pinhole puts the points on their pixels. The `last` lens is kept if it does."""
    # A lens at the origin comes first, since a bare wall cannot tell where any other would be.
    for at_origin in (True, False):
        try:
            view = _decompose(_fit_matrix(points.astype(np.float64), pixels, at_origin), size)
        except (PasserbyError, np.linalg.LinAlgError):
            continue
        for candidate in (replace(view, camera=last or view.camera), view):
            lens = candidate.camera
            square = (lens.width, lens.height) == size and 0.4 < lens.fx / lens.fy < 2.5
            if square and explains(candidate, points, pixels):
                return candidate
    return None


def _fit_matrix(
    points: NDArray[np.float64], pixels: NDArray[np.floating], at_origin: bool
) -> NDArray[np.float64]:
    """The direct linear transform, on pixels that are scaled to about 1."""
    scale = max(pixels.max(), 1)
    known = points if at_origin else np.column_stack([points, np.ones(len(points))])
    known = known / np.linalg.norm(known, axis=1, keepdims=True)
    u, v, none = pixels[:, :1] / scale, pixels[:, 1:] / scale, np.zeros_like(known)
    equations = np.block([[known, none, -u * known], [none, known, -v * known]])
    solution = np.linalg.eigh(equations.T @ equations).eigenvectors[:, 0].reshape(3, -1)
    matrix = np.zeros((3, 4))
    matrix[:, : known.shape[1]] = solution * [[scale], [scale], [1]]
    return matrix if np.linalg.det(matrix[:, :3]) > 0 else -matrix


def _decompose(matrix: NDArray[np.float64], size: tuple[int, int]) -> VirtualCamera:
    axes, inverse = np.linalg.qr(np.linalg.inv(matrix[:, :3]))
    signs = np.sign(np.diag(inverse))
    intrinsics = np.linalg.inv(inverse * signs[:, None])
    (fx, _, cx), (_, fy, cy), _ = (intrinsics / intrinsics[2, 2]).round(2).tolist()
    to_cloud = np.eye(4)
    to_cloud[:3, :3] = axes * signs
    to_cloud[:3, 3] = -np.linalg.solve(matrix[:, :3], matrix[:, 3])
    if np.allclose(to_cloud, to_cloud.round(), atol=2e-4):  # the sensor's own axes, but for noise
        to_cloud = to_cloud.round()
    return VirtualCamera(Camera(*size, fx, fy, cx, cy), to_cloud)

"""From a point cloud to the depth image that the detector reads."""

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.sensors.camera import Camera
from passerby.sensors.grid import explains, fit_grid
from passerby.sensors.readings import Cloud, Frame
from passerby.sensors.units import FURTHEST_M, to_millimetres
from passerby.sensors.viewpoint import fit_viewpoint
from passerby.sensors.virtual import Points, VirtualCamera, sample

_SAMPLE = 2000
_FEWEST_SAMPLED = 20  # a hundredth, below which an image counts as blind too
_NO_CAMERA = VirtualCamera(Camera(64, 48, 52.5, 52.5, 31.5, 23.5), np.eye(4))


class CloudProjector:
    """Make one for each stream: it keeps its virtual camera for as long as that fits."""

    def __init__(self) -> None:
        self._view: VirtualCamera | None = None
        self.on_grid = False
        self._stream: tuple[str, int] | None = None

    def __call__(self, cloud: Cloud) -> Frame:
        if (stream := (cloud.placement.frame_id, len(cloud.points))) != self._stream:
            self._stream, self._view, self.on_grid = stream, None, False
        depth = self._depth(np.require(cloud.points, np.float32, ["C", "A"]))
        view = self._view or _NO_CAMERA
        placement = cloud.placement.of_part(view.to_cloud)
        return Frame(cloud.number, cloud.stamp, depth, view.camera, placement, metric=True)

    def _depth(self, grid: NDArray[np.float32]) -> NDArray[np.uint16]:
        points = grid.reshape(-1, 3)
        some, indices = sample(points, _SAMPLE)
        if len(some) < _FEWEST_SAMPLED:
            camera = (self._view or _NO_CAMERA).camera
            return np.zeros((camera.height, camera.width), np.uint16)
        _check_unit(some)
        rows, columns, _ = grid.shape
        if rows > 1 and (self.on_grid or self._view is None):
            pixels = np.column_stack([indices % columns, indices // columns]).astype(np.float64)
            if not (self._view and explains(self._view, some, pixels)):
                last = self._view.camera if self._view else None
                self._view = fit_grid(some, pixels, (columns, rows), last)
            self.on_grid = self._view is not None
        if self._view and self.on_grid:
            return to_millimetres(_along_axis(self._view, points).reshape(rows, columns))
        if self._view is None or self._view.sees(some).mean() < 0.99:
            self._view = fit_viewpoint(points, self._view)
        return to_millimetres(self._view.render(points))


def _check_unit(points: Points) -> None:
    if (median := np.median(np.linalg.norm(points, axis=1))) > FURTHEST_M:
        raise PasserbyError(
            f"the cloud's median range is {median:.0f}, which cannot be metres from a camera. "
            "For millimetres, give --depth-unit 0.001."
        )


def _along_axis(view: VirtualCamera, points: Points) -> NDArray[np.float32]:
    axis, offset = view.matrix[2, :3], view.matrix[2, 3]
    if axis.max() == 1 and offset == 0:
        return points[:, axis.argmax()]
    with np.errstate(over="ignore", invalid="ignore"):
        along = points @ axis
    return np.where(along == 0, along, along + offset)  # the point (0, 0, 0) is no reading

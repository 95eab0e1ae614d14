"""The points in a PointCloud2, and the ranges in a LaserScan."""

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.ros.kernels.points import blank_missing
from passerby.ros.messages import Message
from passerby.sensors.camera import MAX_SIDE_PIXELS
from passerby.sensors.laser import MAX_BEAMS, Laser

MAX_POINTS = MAX_SIDE_PIXELS**2
_FLOATS = {7: "f4", 8: "f8"}  # PointField's FLOAT32 and FLOAT64


def read_points(cloud: Message) -> NDArray[np.float32]:
    """Shape (rows, columns, 3). A point with no return, however it was marked, is NaN."""
    count = cloud.height * cloud.width
    if count > MAX_POINTS:
        raise PasserbyError(f"the cloud has {count:,} points. Thin it to {MAX_POINTS:,} or fewer.")
    if count == 0:
        return np.empty((1, 0, 3), np.float32)
    row = cloud.width * cloud.point_step
    # Filters often leave `row_step` as it was before they dropped points.
    step = row if cloud.height == 1 or len(cloud.data) == row * cloud.height else cloud.row_step
    if step < row or len(cloud.data) < step * (cloud.height - 1) + row:
        raise PasserbyError(
            f"{len(cloud.data)} bytes are not {cloud.width}×{cloud.height} points of "
            f"{cloud.point_step} bytes. Check what publishes them."
        )
    axes = [_coordinate(cloud, name, step) for name in "xyz"]
    points = np.empty((cloud.height, cloud.width, 3), np.float32)
    with np.errstate(all="ignore"):
        for axis, values in enumerate(axes):
            points[..., axis] = values
    blank_missing(points.reshape(-1, 3))
    return points


def _coordinate(cloud: Message, name: str, row_step: int) -> NDArray[np.floating]:
    for field in cloud.fields:
        if field.name == name and field.datatype in _FLOATS:
            number = np.dtype("<>"[bool(cloud.is_bigendian)] + _FLOATS[field.datatype])
            if field.offset + number.itemsize <= cloud.point_step:
                shape, strides = (cloud.height, cloud.width), (row_step, cloud.point_step)
                return np.ndarray(shape, number, cloud.data, field.offset, strides)
    raise PasserbyError(
        f"the cloud's points have no float field {name!r}. Publish x, y and z as floats, in metres."
    )


def read_ranges(scan: Message) -> NDArray[np.float32]:
    if len(scan.ranges) > 2 * MAX_BEAMS:
        raise PasserbyError(f"the scan has {len(scan.ranges):,} beams. Thin it to {MAX_BEAMS:,}.")
    laser = Laser(scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max)
    return laser.returns(scan.ranges)

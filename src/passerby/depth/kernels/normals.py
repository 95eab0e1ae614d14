"""Surface normals: the direction in which a point's neighbourhood is thinnest."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.passerby.depth.kernels.arrays import Floats2, FloatsIn2
from cython.cimports.passerby.depth.kernels.neighbours import Neighbours
from numpy.typing import NDArray


def estimate_normals(
    points: FloatsIn2, neighbours: Neighbours, radius: cython.float, camera_height: cython.float
) -> "NDArray[np.float32]":
    """Unit normals that face the camera. `neighbours` holds these points' pairs."""
    if points.shape[0] != neighbours.count or points.shape[1] != 3:
        raise ValueError("the neighbours are of other points")
    # Count, sums and products of the offsets to the neighbours, padded for vector instructions.
    moments: Floats2 = np.zeros((points.shape[0], 12), np.float32)
    pair = cython.declare(cython.float[12])
    own = cython.declare(cython.float[12])
    result = np.empty((points.shape[0], 3), np.float32)
    normals: Floats2 = result
    for i in range(points.shape[0]):
        for k in range(12):
            own[k] = pair[k] = 0
        for p in range(neighbours.ends[i], neighbours.ends[i + 1]):
            j: cython.int = neighbours.others[p]
            x: cython.float = points[j, 0] - points[i, 0]
            y: cython.float = points[j, 1] - points[i, 1]
            z: cython.float = points[j, 2] - points[i, 2]
            near: cython.float = x * x + y * y + z * z < radius * radius
            x, y, z = x * near, y * near, z * near
            pair[0], pair[1], pair[2], pair[3] = x, y, z, near
            pair[4], pair[5], pair[6] = x * x, y * y, z * z
            pair[8], pair[9], pair[10] = x * y, y * z, z * x
            for k in range(12):
                own[k] += pair[k]
                moments[j, k] += pair[k]
        for k in range(12):  # earlier points' offsets pointed the other way
            own[k] += -moments[i, k] if k < 3 else moments[i, k]
        normal: cython.p_float = cython.address(normals[i, 0])
        _thinnest_axis(own, normal)
        to_camera: cython.float = normal[2] * (camera_height - points[i, 2])
        if to_camera - normal[0] * points[i, 0] - normal[1] * points[i, 1] < 0:
            normal[0], normal[1], normal[2] = -normal[0], -normal[1], -normal[2]
    return result


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _thinnest_axis(moments: cython.p_float, axis: cython.p_float) -> cython.void:
    axis[0], axis[1], axis[2] = 0, 0, 1
    if moments[3] < 2:
        return
    share: cython.double = 1 / (moments[3] + 1.0)
    xx: cython.double = moments[4] - moments[0] * share * moments[0]
    yy: cython.double = moments[5] - moments[1] * share * moments[1]
    zz: cython.double = moments[6] - moments[2] * share * moments[2]
    xy: cython.double = moments[8] - moments[0] * share * moments[1]
    yz: cython.double = moments[9] - moments[1] * share * moments[2]
    zx: cython.double = moments[10] - moments[2] * share * moments[0]

    # From zero, Newton's method climbs straight to the characteristic cubic's smallest root.
    trace: cython.double = xx + yy + zz
    minors: cython.double = xx * yy + yy * zz + zz * xx - xy * xy - yz * yz - zx * zx
    volume: cython.double = xx * (yy * zz - yz * yz) + xy * (2 * yz * zx - xy * zz) - yy * zx * zx
    least: cython.double = 0
    for _ in range(16):
        slope: cython.double = minors + least * (3 * least - 2 * trace)
        if not slope > 0:
            break
        step: cython.double = (volume - least * (minors + least * (least - trace))) / slope
        least += step
        if step < 1e-4 * trace:
            break

    # Every row of the adjugate is then along the axis. The longest is the most exact.
    xx, yy, zz = xx - least, yy - least, zz - least
    x: cython.double = yy * zz - yz * yz
    y: cython.double = zz * xx - zx * zx
    z: cython.double = xx * yy - xy * xy
    if x >= y and x >= z:
        y, z = yz * zx - xy * zz, xy * yz - yy * zx
    elif y >= z:
        x, z = yz * zx - xy * zz, xy * zx - xx * yz
    else:
        x, y = xy * yz - yy * zx, xy * zx - xx * yz
    length: cython.double = sqrt(x * x + y * y + z * z)
    if length > 0:
        axis[0], axis[1], axis[2] = x / length, y / length, z / length

"""From loose points to a depth image, in which the nearest point wins each pixel."""

import cython
from cython.cimports.passerby.sensors.kernels.arrays import Floats2, FloatsIn2

WIDEST_RADIUS = cython.declare(cython.float, 8)  # pixels


def splat(points: FloatsIn2, matrix: FloatsIn2, image: Floats2, reach: cython.float) -> None:
    """Lower `image`'s pixels to the depths of `points`, as seen through a 3×4 camera `matrix`.

    With a `reach`, a point covers the pixels within that divided by its depth, and those too far
    away to cover more than their own are passed over.
    """
    if points.shape[1] != 3 or matrix.shape[0] != 3 or matrix.shape[1] != 4:
        raise ValueError("points need three coordinates, and the matrix is 3×4")
    height: cython.int = cython.cast(cython.int, image.shape[0])
    width: cython.int = cython.cast(cython.int, image.shape[1])
    m = cython.declare(cython.float[12])
    k: cython.Py_ssize_t
    row: cython.int
    column: cython.int
    for k in range(12):
        m[k] = matrix[k // 4, k % 4]
    half: cython.float = 0.5
    one: cython.float = 1
    furthest: cython.float = reach / half if reach else 1e9
    seen = cython.declare(cython.float[768])
    first: cython.Py_ssize_t
    for first in range(0, points.shape[0], 256):
        count: cython.Py_ssize_t = min(256, points.shape[0] - first)
        _project(cython.address(points[first, 0]), count, m, width, height, furthest, seen)
        for k in range(count):
            depth: cython.float = seen[k]
            if depth == 0:
                continue
            u: cython.float = seen[256 + k]
            v: cython.float = seen[512 + k]
            if reach == 0:
                row, column = cython.cast(cython.int, v), cython.cast(cython.int, u)
                image[row, column] = min(image[row, column], depth)
                continue
            radius: cython.float = min(reach * (one / depth), WIDEST_RADIUS)
            left: cython.int = max(cython.cast(cython.int, u - radius + half), 0)
            right: cython.int = min(cython.cast(cython.int, u + radius + half), width)
            top: cython.int = max(cython.cast(cython.int, v - radius + half), 0)
            for row in range(top, min(cython.cast(cython.int, v + radius + half), height)):
                for column in range(left, right):
                    image[row, column] = min(image[row, column], depth)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _project(
    points: cython.p_const_float,
    count: cython.Py_ssize_t,
    m: cython.p_float,
    width: cython.float,
    height: cython.float,
    furthest: cython.float,
    seen: cython.p_float,
) -> cython.void:
    """Rows of 256 depths, columns and rows. The depth of a point that is not seen is 0.

    With no branch, so that the arithmetic takes several points at once.
    """
    half: cython.float = 0.5
    one: cython.float = 1
    for k in range(count):
        x: cython.float = points[3 * k]
        y: cython.float = points[3 * k + 1]
        z: cython.float = points[3 * k + 2]
        depth: cython.float = m[8] * x + m[9] * y + m[10] * z + m[11]
        nearness: cython.float = one / depth
        u: cython.float = (m[0] * x + m[1] * y + m[2] * z + m[3]) * nearness + half
        v: cython.float = (m[4] * x + m[5] * y + m[6] * z + m[7]) * nearness + half
        inside: cython.int = (depth > 0) & (depth < furthest) & ((x != 0) | (y != 0) | (z != 0))
        inside &= (u >= 0) & (u < width) & (v >= 0) & (v < height)
        seen[k], seen[256 + k], seen[512 + k] = depth if inside else 0, u, v

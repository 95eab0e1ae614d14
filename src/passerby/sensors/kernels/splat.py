"""From loose points to a depth image, in which the nearest point wins each pixel."""

import cython
from cython.cimports.passerby.sensors.kernels.arrays import Floats2, FloatsIn2

WIDEST_RADIUS = cython.declare(cython.float, 8)  # pixels


def splat(points: FloatsIn2, matrix: FloatsIn2, image: Floats2, reach: cython.float) -> None:
    """Lower `image`'s pixels to the depths of `points`, as seen through a 3×4 camera `matrix`.

    With a `reach`, a point covers the pixels within that divided by its depth, and those too far
    away to cover more than their own are passed over.
    """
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
    for k in range(points.shape[0]):
        x: cython.float = points[k, 0]
        y: cython.float = points[k, 1]
        z: cython.float = points[k, 2]
        depth: cython.float = m[8] * x + m[9] * y + m[10] * z + m[11]
        if not 0 < depth < furthest or (x == 0 and y == 0 and z == 0):
            continue
        nearness: cython.float = one / depth
        u: cython.float = (m[0] * x + m[1] * y + m[2] * z + m[3]) * nearness + half
        v: cython.float = (m[4] * x + m[5] * y + m[6] * z + m[7]) * nearness + half
        if not (0 <= u < width and 0 <= v < height):
            continue
        if reach == 0:
            row, column = cython.cast(cython.int, v), cython.cast(cython.int, u)
            image[row, column] = min(image[row, column], depth)
            continue
        radius: cython.float = min(reach * nearness, WIDEST_RADIUS)
        left: cython.int = max(cython.cast(cython.int, u - radius + half), 0)
        right: cython.int = min(cython.cast(cython.int, u + radius + half), width)
        top: cython.int = max(cython.cast(cython.int, v - radius + half), 0)
        for row in range(top, min(cython.cast(cython.int, v + radius + half), height)):
            for column in range(left, right):
                image[row, column] = min(image[row, column], depth)

"""From a depth image to a few thousand points with normals.

It works on nearness, one over the depth, which on a plane is linear in the pixel's position.
"""

import cython
import numpy as np
from cython.cimports.libc.math import fabsf, sqrtf
from cython.cimports.passerby.sensors.kernels.arrays import Depth, Floats2, FloatsIn2, FloatsIn3
from numpy.typing import NDArray

# How far a pixel's nearness may be from the mean of two opposite neighbours', on one surface.
SMOOTH = cython.declare(cython.float, 0.03)


def sample_nearness(depth: Depth, unit_m: cython.float, step: cython.int) -> "NDArray[np.float32]":
    """The nearness at the middle of each cell of `step` pixels, with less noise; 0 if unread."""
    if step < 1:
        raise ValueError("the step is not positive")
    result = np.zeros((depth.shape[0] // step, depth.shape[1] // step), np.float32)
    nearness: Floats2 = result
    reach: cython.int = step // 3
    pair: cython.int
    for row in range(nearness.shape[0]):
        for column in range(nearness.shape[1]):
            y, x = row * step + step // 2, column * step + step // 2
            middle: cython.float = _inverse(depth[y, x])
            if middle == 0:
                continue
            total: cython.float = middle
            count: cython.int = 1
            for pair in range(4):
                down: cython.int = reach if pair < 3 else 0
                right: cython.int = (pair - 1) * reach if pair < 3 else reach
                one = _inverse(depth[y + down, x + right])
                other = _inverse(depth[y - down, x - right])
                if _is_smooth(one, middle, other):
                    total += one + other
                    count += 2
            nearness[row, column] = total / (count * unit_m)
    return result


def to_surfels(nearness: FloatsIn2, rays: FloatsIn3) -> "NDArray[np.float32]":
    """A row for each reading: its point, then its normal towards the lens, or 0 at an edge."""
    rows, columns = nearness.shape[0], nearness.shape[1]
    if rays.shape[0] != rows or rays.shape[1] != columns or rays.shape[2] != 3:
        raise ValueError("the rays are not the cells'")
    result = np.zeros((rows * columns, 6), np.float32)
    surfels: Floats2 = result
    count: cython.int = 0
    for row in range(rows):
        for column in range(columns):
            middle, x, y = nearness[row, column], rays[row, column, 0], rays[row, column, 1]
            if not (middle > 0 and fabsf(x) + fabsf(y) < 100):
                continue
            surfel: cython.p_float = cython.address(surfels[count, 0])
            surfel[0], surfel[1], surfel[2] = x / middle, y / middle, 1 / middle
            count += 1
            if not (0 < row < rows - 1 and 0 < column < columns - 1):
                continue
            left, right = nearness[row, column - 1], nearness[row, column + 1]
            above, below = nearness[row - 1, column], nearness[row + 1, column]
            if not (_is_smooth(left, middle, right) and _is_smooth(above, middle, below)):
                continue
            a = (right - left) / (rays[row, column + 1, 0] - rays[row, column - 1, 0])
            b = (below - above) / (rays[row + 1, column, 1] - rays[row - 1, column, 1])
            c = middle - a * x - b * y
            length = sqrtf(a * a + b * b + c * c)
            if 0 < length < 1e9:
                surfel[3], surfel[4], surfel[5] = -a / length, -b / length, -c / length
    return result[:count]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _inverse(reading: cython.int) -> cython.float:
    return 1 / cython.cast("float", reading) if 0 < reading < 65535 else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_smooth(one: cython.float, middle: cython.float, other: cython.float) -> cython.bint:
    return (one > 0) & (other > 0) & (fabsf(one + other - 2 * middle) < 2 * SMOOTH * middle)

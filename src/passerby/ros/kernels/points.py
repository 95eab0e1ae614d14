"""One pass over a cloud, where NumPy would take seven."""

import cython
from cython.cimports.libc.math import INFINITY, NAN, fabsf
from cython.cimports.passerby.ros.kernels.arrays import Points


def blank_missing(points: Points) -> None:
    """Make a point NaN if it is at the origin, or if any coordinate is not finite."""
    if points.shape[1] != 3:
        raise ValueError("points need three coordinates")
    for i in range(points.shape[0]):
        size: cython.float = fabsf(points[i, 0]) + fabsf(points[i, 1]) + fabsf(points[i, 2])
        if not 0 < size < INFINITY:
            points[i, 0] = points[i, 1] = points[i, 2] = NAN

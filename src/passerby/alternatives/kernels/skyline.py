"""The peaks of a cluster's upper outline, as the camera sees it: where a head may be."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, hypot
from cython.cimports.passerby.depth.kernels.arrays import Floats, Floats2, FloatsIn2
from numpy.typing import NDArray


def skyline_peaks(
    points: FloatsIn2, separation: cython.float, count: cython.int
) -> "NDArray[np.float32]":
    """The `count` highest points that have none higher within `separation` across the line of
    sight, highest first. Where there are fewer, the highest stands in for the rest."""
    if points.shape[1] != 3 or count < 1:
        raise ValueError("points need three coordinates, and room for a peak")
    x = y = 0.0
    for i in range(points.shape[0]):
        x, y = x + points[i, 0], y + points[i, 1]
    length: cython.double = max(hypot(x, y), 1e-9)
    across: Floats = np.empty(points.shape[0], np.float32)
    for i in range(points.shape[0]):
        across[i] = (x * points[i, 1] - y * points[i, 0]) / length
    falling: cython.Py_ssize_t[:] = np.argsort(np.asarray(points)[:, 2], kind="stable")[::-1]
    result = np.zeros((count, 3), np.float32)
    peaks: Floats2 = result
    found: cython.int = 0
    for i in range(points.shape[0]):
        higher: cython.Py_ssize_t = 0
        while higher < i and not fabs(across[falling[higher]] - across[falling[i]]) < separation:
            higher += 1
        if higher == i and found < count:
            for k in range(3):
                peaks[found, k] = points[falling[i], k]
            found += 1
    result[found:] = result[0]
    return result

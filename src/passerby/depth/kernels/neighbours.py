"""Pairs of points within a radius. A cluster is small and sorted by height, so a sweep will do."""

import cython
import numpy as np

if not cython.compiled:  # the .pxd beside this file declares these to the compiler
    from cython.cimports.passerby.depth.kernels.arrays import FloatsIn2


class Neighbours:
    """Each pair once: point i's later neighbours are `others[ends[i]:ends[i + 1]]`."""

    def __init__(self, radius: float) -> None:
        self.radius = radius
        self.count = 0
        self.ends = np.zeros(1, np.int32)
        self.others = np.zeros(1, np.int32)
        self.axes = np.zeros((5, 0), np.float32)

    def find(self, points: FloatsIn2):  # type: ignore[no-untyped-def]
        """Right for points in any order, and quick for ones that rise."""
        count: cython.Py_ssize_t = points.shape[0]
        if points.shape[1] != 3:
            raise ValueError("points need three coordinates")
        if count >= self.axes.shape[1]:
            self.ends = np.zeros(2 * count + 1, np.int32)
            self.axes = np.zeros((5, 2 * count + 1), np.float32)
        x: cython.p_float = cython.address(self.axes[0, 0])
        y: cython.p_float = cython.address(self.axes[1, 0])
        z: cython.p_float = cython.address(self.axes[2, 0])
        lowest_from: cython.p_float = cython.address(self.axes[3, 0])
        squared: cython.p_float = cython.address(self.axes[4, 0])
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        for i in range(count - 1, -1, -1):
            x[i], y[i], z[i] = points[i, 0], points[i, 1], points[i, 2]
            lowest_from[i] = z[i] if i == count - 1 else min(z[i], lowest_from[i + 1])

        limit: cython.float = self.radius * self.radius
        pairs: cython.Py_ssize_t = 0
        end: cython.Py_ssize_t = 0
        for i in range(count):
            here_x: cython.float = x[i]
            here_y: cython.float = y[i]
            here_z: cython.float = z[i]
            while end < count and lowest_from[end] <= here_z + self.radius:
                end += 1
            if pairs + count >= self.others.shape[0]:
                self.others = np.resize(self.others, 2 * (pairs + count))
            others: cython.p_int = cython.address(self.others[0])
            for j in range(i + 1, end):
                dx: cython.float = x[j] - here_x
                dy: cython.float = y[j] - here_y
                dz: cython.float = z[j] - here_z
                squared[j] = dx * dx + dy * dy + dz * dz
            for j in range(i + 1, end):  # with no branch to mispredict
                others[pairs] = j
                pairs += (squared[j] < limit) & (squared[j] > 0)
            self.ends[i + 1] = pairs
        self.count = count

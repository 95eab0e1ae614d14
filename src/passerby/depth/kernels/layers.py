"""Slices of equal height, from the floor to a cluster's top."""

import cython
import numpy as np
from cython.cimports.passerby.depth.kernels.arrays import FloatsIn2, Ints
from numpy.typing import NDArray


def assign_layers(points: FloatsIn2, layers: cython.int) -> "NDArray[np.int32]":
    if points.shape[1] != 3 or layers < 1:
        raise ValueError("points need three coordinates, and a layer to lie in")
    top: cython.float = 1e-6
    for i in range(points.shape[0]):
        top = max(top, points[i, 2])
    result = np.zeros(points.shape[0], np.int32)
    layer_of: Ints = result
    for i in range(points.shape[0]):
        place: cython.float = points[i, 2] / top * layers
        if place > 0:
            layer_of[i] = min(cython.cast(cython.int, place), layers - 1)
    return result

"""Slices of equal height, from the floor to a cluster's top."""

import cython
import numpy as np
from cython.cimports.libc.math import hypot, sqrt
from cython.cimports.passerby.depth.kernels.arrays import Doubles2, Floats2, FloatsIn2, Ints, IntsIn
from numpy.typing import NDArray

EXTENTS = 4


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


def layer_extents(points: FloatsIn2, layer_of: IntsIn, layers: cython.int) -> "NDArray[np.float32]":
    """For each layer: the root of its number of points, its spread along and across the line of
    sight, and its highest point. FPFH says nothing of size."""
    if points.shape[0] != layer_of.shape[0] or points.shape[1] != 3 or layers < 1:
        raise ValueError("each point needs three coordinates and a layer")
    result = np.zeros((layers, EXTENTS), np.float32)
    extents: Floats2 = result
    sums: Doubles2 = np.zeros((layers, 5))
    x: cython.double = 0
    y: cython.double = 0
    for i in range(points.shape[0]):
        x, y = x + points[i, 0], y + points[i, 1]
    length: cython.double = max(hypot(x, y), 1e-9)
    x, y = x / length, y / length
    for i in range(points.shape[0]):
        layer: cython.int = max(0, min(layer_of[i], layers - 1))
        along: cython.double = x * points[i, 0] + y * points[i, 1]
        across: cython.double = x * points[i, 1] - y * points[i, 0]
        sums[layer, 0] += 1
        sums[layer, 1] += along
        sums[layer, 2] += across
        sums[layer, 3] += along * along
        sums[layer, 4] += across * across
        extents[layer, 3] = max(extents[layer, 3], points[i, 2])
    for layer in range(layers):
        count: cython.double = max(sums[layer, 0], 1)
        extents[layer, 0] = sqrt(sums[layer, 0])
        for axis in range(1, 3):
            mean: cython.double = sums[layer, axis] / count
            extents[layer, axis] = sqrt(max(sums[layer, axis + 2] / count - mean * mean, 0))
    return result

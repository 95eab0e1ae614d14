"""Mean Fast Point Feature Histograms (Rusu et al. 2009) of a cluster's layers."""

import cython
import numpy as np
from cython.cimports.libc.math import fabsf, sqrtf
from cython.cimports.passerby.depth.kernels.arrays import Floats, Floats2, FloatsIn2, Ints, IntsIn
from cython.cimports.passerby.depth.kernels.neighbours import Neighbours
from numpy.typing import NDArray

BINS = 33  # 11 for each of the three angles
CHUNK = cython.declare(cython.int, 256)  # pairs whose angles are found together


def mean_fpfh(
    points: FloatsIn2,
    normals: FloatsIn2,
    neighbours: Neighbours,
    layer_of: IntsIn,
    layers: cython.int,
) -> "NDArray[np.float32]":
    """One histogram a layer, in which each angle's bins sum to 1. An empty layer's is zero.

    A point's FPFH is its own simple histogram (SPFH) plus a weighted mean of its neighbours'.
    A layer's mean is therefore a weighted sum of SPFHs, and no point's FPFH is ever formed.
    """
    count: cython.Py_ssize_t = points.shape[0]
    if not count == normals.shape[0] == layer_of.shape[0] == neighbours.count:
        raise ValueError("the points, normals, layers and neighbours do not belong together")
    if points.shape[1] != 3 or normals.shape[1] != 3:
        raise ValueError("points and normals need three coordinates")
    members: Ints = np.zeros(layers, np.int32)
    for i in range(count):
        if not 0 <= layer_of[i] < layers:
            raise ValueError("a point is in no layer")
        members[layer_of[i]] += 1

    nearness: Floats = np.empty(neighbours.ends[count] + 1, np.float32)
    simple: Floats2 = _count_angles(points, normals, neighbours, nearness)
    weight: Floats2 = _layer_weights(neighbours, nearness, layer_of, layers)
    result = np.zeros((layers, BINS), np.float32)
    mean: Floats2 = result
    for i in range(count):
        pairs: cython.float = 0
        for k in range(11):
            pairs += simple[i, k]
        for layer in range(layers):
            if weight[i, layer] > 0 and pairs > 0:
                share: cython.float = weight[i, layer] / (2 * pairs * members[layer])
                for k in range(33):
                    mean[layer, k] += share * simple[i, k]
    return result


@cython.cfunc
def _count_angles(
    points: FloatsIn2, normals: FloatsIn2, neighbours: Neighbours, nearness: Floats
) -> Floats2:
    """Each point's SPFH as counts. A pair's angles are the same from both of its ends."""
    simple: Floats2 = np.zeros((points.shape[0], BINS), np.float32)
    # Gathered first, in nine rows of 256, so that the arithmetic takes several pairs at once.
    gathered = cython.declare(cython.float[2304])
    first = cython.declare(cython.int[256])
    bins = cython.declare(cython.int[768])
    i: cython.int = 0
    start: cython.int = 0
    total: cython.int = neighbours.ends[points.shape[0]]
    while start < total:
        pairs: cython.int = min(CHUNK, total - start)
        for p in range(pairs):
            while start + p >= neighbours.ends[i + 1]:
                i += 1
            j: cython.int = neighbours.others[start + p]
            first[p] = i
            for axis in range(3):
                gathered[256 * axis + p] = points[j, axis] - points[i, axis]
                gathered[256 * (3 + axis) + p] = normals[i, axis]
                gathered[256 * (6 + axis) + p] = normals[j, axis]
        _bin_angles(gathered, pairs, bins, cython.address(nearness[start]))
        for p in range(pairs):
            j = neighbours.others[start + p]
            for angle in range(3):
                simple[first[p], bins[256 * angle + p]] += 1
                simple[j, bins[256 * angle + p]] += 1
        start += pairs
    return simple


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _bin_angles(
    pair: cython.p_float, pairs: cython.int, bins: cython.p_int, nearness: cython.p_float
) -> cython.void:
    """The Darboux frame's three angles, from dot products alone."""
    tiny: cython.float = 1e-12
    for p in range(pairs):
        x, y, z = pair[p], pair[256 + p], pair[512 + p]
        ax, ay, az = pair[768 + p], pair[1024 + p], pair[1280 + p]
        bx, by, bz = pair[1536 + p], pair[1792 + p], pair[2048 + p]
        inverse: cython.float = 1 / sqrtf(x * x + y * y + z * z)
        nearness[p] = inverse * inverse
        along_a: cython.float = (ax * x + ay * y + az * z) * inverse
        along_b: cython.float = (bx * x + by * y + bz * z) * inverse
        between: cython.float = ax * bx + ay * by + az * bz
        twist: cython.float = (y * az - z * ay) * bx + (z * ax - x * az) * by
        twist = (twist + (x * ay - y * ax) * bz) * inverse
        # The frame stands on the normal that is nearer to the line between the points.
        swap: cython.bint = fabsf(along_a) < fabsf(along_b)
        source: cython.float = -along_b if swap else along_a
        target: cython.float = -along_a if swap else along_b
        across: cython.float = 1 - source * source
        across = 1 / sqrtf(across if across > tiny else tiny)
        sine: cython.float = (target - source * between) * across
        cosine: cython.float = between / sqrtf(between * between + sine * sine + tiny)
        turn: cython.int = _turn_bins(cosine)
        bins[p] = 5 - turn if sine < 0 else 5 + turn
        bins[256 + p] = 11 + _cosine_bin(twist * across)
        bins[512 + p] = 22 + _cosine_bin(source)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _turn_bins(cosine: cython.float) -> cython.int:
    """How many of the bin edges at π/11, 3π/11 … 9π/11 an angle has passed. Spares an atan2."""
    edges = cython.declare(cython.float[5])
    edges[:] = [0.95949297, 0.65486073, 0.14231484, -0.41541501, -0.84125353]
    passed: cython.int = 0
    for k in range(5):
        passed += cosine < edges[k]
    return passed


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _cosine_bin(cosine: cython.float) -> cython.int:
    place: cython.float = (cosine + 1) * 11 / 2
    place = place if place > 0 else 0
    return cython.cast(cython.int, place if place < 10 else 10)


@cython.cfunc
def _layer_weights(
    neighbours: Neighbours, nearness: Floats, layer_of: IntsIn, layers: cython.int
) -> Floats2:
    """How much of each point's SPFH the FPFHs of each layer hold, in all."""
    count: cython.Py_ssize_t = layer_of.shape[0]
    share: Floats = np.zeros(count, np.float32)
    for i in range(count):
        total: cython.float = share[i]
        for p in range(neighbours.ends[i], neighbours.ends[i + 1]):
            total += nearness[p]
            share[neighbours.others[p]] += nearness[p]
        share[i] = 1 / total if total > 0 else 0
    weight: Floats2 = np.zeros((count, layers), np.float32)
    for i in range(count):
        weight[i, layer_of[i]] += 1
        for p in range(neighbours.ends[i], neighbours.ends[i + 1]):
            j: cython.int = neighbours.others[p]
            weight[j, layer_of[i]] += nearness[p] * share[i]
            weight[i, layer_of[j]] += nearness[p] * share[j]
    return weight

"""Mean Signatures of Histograms of Orientations (Tombari et al. 2010) of a cluster's layers."""

import cython
import numpy as np
from cython.cimports.libc.math import M_PI, asin, atan2, fabs, sqrt
from cython.cimports.passerby.alternatives.kernels.shared import (
    bin_of,
    cross,
    dot,
    layer_sizes,
    principal_axes,
)
from cython.cimports.passerby.depth.kernels.arrays import Doubles2, Floats2, FloatsIn2, Ints, IntsIn
from cython.cimports.passerby.depth.kernels.neighbours import Neighbours
from numpy.typing import NDArray

BINS = 352  # 8 sectors × 2 shells × 2 hemispheres × 11 cosines
MIN_NEIGHBOURS = cython.declare(cython.int, 5)
# The columns of a neighbour's row. Its offset comes first.
DISTANCE = cython.declare(cython.int, 3)
NORMAL = cython.declare(cython.int, 4)


def mean_shot(
    points: FloatsIn2,
    normals: FloatsIn2,
    neighbours: Neighbours,
    layer_of: IntsIn,
    layers: cython.int,
) -> "NDArray[np.float32]":
    """A point's signature has unit length, or is zero if it has too few neighbours for a frame."""
    sizes: Ints = layer_sizes(points, normals, layer_of, layers)
    if points.shape[0] != neighbours.count:
        raise ValueError("the neighbours are of other points")
    starts: Ints = np.zeros(neighbours.count + 2, np.int32)
    others: Ints = _both_ways(neighbours, starts)
    near: Doubles2 = np.empty((neighbours.count, 7))
    frame = cython.declare(cython.double[9])
    signature = cython.declare(cython.float[352])
    result = np.zeros((layers, BINS), np.float32)
    mean: Floats2 = result
    for i in range(points.shape[0]):
        count: cython.int = starts[i + 1] - starts[i]
        if count < MIN_NEIGHBOURS:
            continue
        for n in range(count):
            j: cython.int = others[starts[i] + n]
            row: cython.p_double = cython.address(near[n, 0])
            for k in range(3):
                row[k], row[NORMAL + k] = points[j, k] - points[i, k], normals[j, k]
            row[DISTANCE] = sqrt(dot(row, row))
        _find_frame(cython.address(near[0, 0]), count, neighbours.radius, frame)
        for k in range(352):
            signature[k] = 0
        for n in range(count):
            _vote(cython.address(near[n, 0]), frame, neighbours.radius, signature)
        squared: cython.float = 0
        for k in range(352):
            squared += signature[k] * signature[k]
        if squared > 0:
            share: cython.float = 1 / (sqrt(squared) * sizes[layer_of[i]])
            for k in range(352):
                mean[layer_of[i], k] += share * signature[k]
    return result


@cython.cfunc
def _both_ways(neighbours: Neighbours, starts: Ints) -> Ints:
    """Fills `starts`, so that all of point i's neighbours are `result[starts[i]:starts[i + 1]]`."""
    others: Ints = np.empty(2 * neighbours.ends[neighbours.count], np.int32)
    for i in range(neighbours.count):
        for p in range(neighbours.ends[i], neighbours.ends[i + 1]):
            starts[i + 2] += 1
            starts[neighbours.others[p] + 2] += 1
    for i in range(neighbours.count):
        starts[i + 2] += starts[i + 1]
    for i in range(neighbours.count):
        for p in range(neighbours.ends[i], neighbours.ends[i + 1]):
            j: cython.int = neighbours.others[p]
            others[starts[i + 1]], others[starts[j + 1]] = j, i
            starts[i + 1] += 1
            starts[j + 1] += 1
    return others


@cython.cfunc
@cython.exceptval(check=False)
def _find_frame(
    near: cython.p_double, count: cython.int, radius: cython.double, frame: cython.p_double
) -> cython.void:
    """Rows x, y and z: the principal axes of the offsets, of which the short ones weigh more."""
    scatter = cython.declare(cython.double[9])
    spreads = cython.declare(cython.double[3])
    for k in range(9):
        scatter[k] = 0
    for n in range(count):
        row: cython.p_double = near + 7 * n
        for a in range(3):
            for b in range(3):
                scatter[3 * a + b] += (radius - row[DISTANCE]) * row[a] * row[b]
    principal_axes(scatter, spreads, frame)
    for a in range(0, 9, 6):
        if not _faces_most(near, count, frame + a):
            for k in range(3):
                frame[a + k] = -frame[a + k]
    cross(frame + 6, frame, frame + 3)


@cython.cfunc
@cython.exceptval(check=False)
def _faces_most(near: cython.p_double, count: cython.int, axis: cython.p_double) -> cython.bint:
    """A draw is settled by the five neighbours around the median distance."""
    ahead: cython.int = 0
    for n in range(count):
        ahead += dot(near + 7 * n, axis) >= 0
    if 2 * ahead != count:
        return 2 * ahead > count
    ahead = 0
    for n in range(count):
        rank: cython.int = 0
        for m in range(count):
            gap: cython.double = near[7 * m + DISTANCE] - near[7 * n + DISTANCE]
            rank += gap < 0 or (gap == 0 and m < n)
        ahead += -2 <= rank - count // 2 <= 2 and dot(near + 7 * n, axis) > 0
    return ahead >= 3


@cython.cfunc
@cython.exceptval(check=False)
def _vote(
    row: cython.p_double, frame: cython.p_double, radius: cython.double, signature: cython.p_float
) -> cython.void:
    """A vote along each of the four dimensions, shared with the nearer adjacent bin."""
    azimuth: cython.double = (atan2(dot(row, frame + 3), dot(row, frame)) / M_PI + 1) / 2
    reach: cython.double = row[DISTANCE] / radius
    elevation: cython.double = asin(max(-1, min(dot(row, frame + 6) / row[DISTANCE], 1))) / M_PI
    cosine: cython.double = 5 * (1 + max(-1, min(dot(row + NORMAL, frame + 6), 1)))
    sector: cython.int = bin_of(azimuth, 8)
    shell: cython.int = reach > 0.5
    upper: cython.int = elevation > 0
    step: cython.int = bin_of((cosine + 0.5) / 11, 11)
    own: cython.int = 44 * sector + 22 * shell + 11 * upper + step

    lean: cython.double = cosine - step
    # PCL wraps the 11 cosine bins round at 10, and its signatures are the ones in common use.
    _share(signature, own, (step + (1 if lean > 0 else 9)) % 10 - step, lean)
    lean = 8 * azimuth - sector - 0.5
    _share(signature, own, 44 * ((sector + (1 if lean > 0 else 7)) % 8 - sector), lean)
    lean = 2 * reach - shell - 0.5
    _share(signature, own, 22 * ((lean > 0) - shell), lean)
    lean = 2 * elevation - upper + 0.5
    _share(signature, own, 11 * ((lean > 0) - upper), lean)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _share(
    signature: cython.p_float, own: cython.int, to_adjacent: cython.int, lean: cython.double
) -> cython.void:
    """At the grid's edge `to_adjacent` is 0, and that part of the vote is lost."""
    signature[own] += 1 - fabs(lean)
    if to_adjacent:
        signature[own + to_adjacent] += fabs(lean)

"""Mean IRON descriptors (Schmiedel et al. 2015) of a cluster's layers, on NDT cells."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, sqrt
from cython.cimports.passerby.alternatives.kernels.shared import (
    bin_of,
    dot,
    layer_sizes,
    principal_axes,
)
from cython.cimports.passerby.depth.kernels.arrays import Doubles2, Floats2, FloatsIn2, Ints, IntsIn
from cython.cimports.passerby.depth.kernels.neighbours import Neighbours
from numpy.typing import NDArray

BINS = 18  # two histograms, each 3 distances × 3 angles


def flat_cells(
    points: FloatsIn2,
    cell_of: IntsIn,
    min_points: cython.int,
    max_roundness: cython.double,
    min_breadth: cython.double,
) -> "tuple[NDArray[np.float32], NDArray[np.float32]]":
    """The means and normals of the cells that are neither round nor needles.

    With variances a ≥ b ≥ c along a cell's axes, roundness is c / b and breadth is b / a.
    """
    count: cython.int = np.max(cell_of, initial=-1) + 1
    sizes: Ints = layer_sizes(points, points, cell_of, count)
    sums: Doubles2 = np.zeros((count, 12))  # the mean, then the scatter about it
    for i in range(points.shape[0]):
        for a in range(3):
            sums[cell_of[i], a] += points[i, a] / cython.cast(cython.double, sizes[cell_of[i]])
    for i in range(points.shape[0]):
        cell: cython.p_double = cython.address(sums[cell_of[i], 0])
        for a in range(3):
            for b in range(3):
                cell[3 + 3 * a + b] += (points[i, a] - cell[a]) * (points[i, b] - cell[b])
    spreads = cython.declare(cython.double[3])
    axes = cython.declare(cython.double[9])
    means, normals = np.empty((2, count, 3), np.float32)
    mean: Floats2 = means
    normal: Floats2 = normals
    kept: cython.int = 0
    for i in range(count):
        if sizes[i] < min_points:
            continue
        principal_axes(cython.address(sums[i, 3]), spreads, axes)
        if spreads[2] <= max_roundness * spreads[1] and spreads[1] > min_breadth * spreads[0]:
            for a in range(3):
                mean[kept, a], normal[kept, a] = sums[i, a], axes[6 + a]
            kept += 1
    return means[:kept], normals[:kept]


def mean_iron(
    means: FloatsIn2,
    normals: FloatsIn2,
    neighbours: Neighbours,
    layer_of: IntsIn,
    layers: cython.int,
) -> "NDArray[np.float32]":
    """In a cell's descriptor, each distance that has neighbours holds a third of each histogram."""
    sizes: Ints = layer_sizes(means, normals, layer_of, layers)
    if means.shape[0] != neighbours.count:
        raise ValueError("the neighbours are of other cells")
    counts: Floats2 = np.zeros((means.shape[0], BINS), np.float32)
    line = cython.declare(cython.double[3])
    own = cython.declare(cython.double[3])
    other = cython.declare(cython.double[3])
    for i in range(means.shape[0]):
        for p in range(neighbours.ends[i], neighbours.ends[i + 1]):
            j: cython.int = neighbours.others[p]
            for k in range(3):
                line[k], own[k], other[k] = means[j, k] - means[i, k], normals[i, k], normals[j, k]
            squared: cython.double = dot(line, line)
            row: cython.int = 3 * bin_of(squared / (neighbours.radius * neighbours.radius), 3)
            between: cython.int = row + _angle_bin(dot(own, other))
            counts[i, between] += 1
            counts[j, between] += 1
            counts[i, 9 + row + _angle_bin(dot(own, line) / sqrt(squared))] += 1
            counts[j, 9 + row + _angle_bin(dot(other, line) / sqrt(squared))] += 1
    result = np.zeros((layers, BINS), np.float32)
    mean: Floats2 = result
    for i in range(means.shape[0]):
        for row in range(0, 18, 3):
            total: cython.float = max(counts[i, row] + counts[i, row + 1] + counts[i, row + 2], 1)
            for k in range(row, row + 3):
                mean[layer_of[i], k] += counts[i, k] / (3 * total * sizes[layer_of[i]])
    return result


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _angle_bin(cosine: cython.double) -> cython.int:
    """Under 30°, under 60°, or up to 90°. A cell's normal has no sign."""
    return 0 if fabs(cosine) > sqrt(0.75) else 1 if fabs(cosine) > 0.5 else 2

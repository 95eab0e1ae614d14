"""The Viewpoint Feature Histogram (Rusu et al. 2010) of each of a cluster's layers."""

import cython
import numpy as np
from cython.cimports.libc.math import M_PI, atan2, fabs, sqrt
from cython.cimports.passerby.alternatives.kernels.shared import bin_of, cross, dot, layer_sizes
from cython.cimports.passerby.depth.kernels.arrays import Doubles2, Floats2, FloatsIn2, Ints, IntsIn
from numpy.typing import NDArray

BINS = 263  # 45 for each of three angles to the centroid, and 128 for the angle to the camera


def layer_vfh(
    points: FloatsIn2,
    normals: FloatsIn2,
    layer_of: IntsIn,
    layers: cython.int,
    camera_height: cython.double,
) -> "NDArray[np.float32]":
    """Each angle's bins sum to 1. A layer of fewer than two points has a histogram of zeros."""
    sizes: Ints = layer_sizes(points, normals, layer_of, layers)
    centres: Doubles2 = np.zeros((layers, 6))  # the mean point, then the mean normal
    for i in range(points.shape[0]):
        for k in range(3):
            centres[layer_of[i], k] += points[i, k] / cython.cast(cython.double, sizes[layer_of[i]])
            centres[layer_of[i], 3 + k] += normals[i, k] / sizes[layer_of[i]]
    offset = cython.declare(cython.double[3])
    normal = cython.declare(cython.double[3])
    to_camera = cython.declare(cython.double[3])
    result = np.zeros((layers, BINS), np.float32)
    histograms: Floats2 = result
    for i in range(points.shape[0]):
        if sizes[layer_of[i]] < 2:
            continue
        centre: cython.p_double = cython.address(centres[layer_of[i], 0])
        histogram: cython.p_float = cython.address(histograms[layer_of[i], 0])
        share: cython.float = 1.0 / sizes[layer_of[i]]
        for k in range(3):
            offset[k], normal[k], to_camera[k] = points[i, k] - centre[k], normals[i, k], -centre[k]
        to_camera[2] += camera_height
        facing: cython.double = dot(normal, to_camera) / sqrt(dot(to_camera, to_camera))
        histogram[135 + bin_of((facing + 1) / 2, 128)] += share
        # The frame stands on the normal that is nearer to the line between the points.
        if fabs(dot(centre + 3, offset)) >= fabs(dot(normal, offset)):
            _count_angles(centre + 3, normal, offset, share, histogram)
        else:
            offset[0], offset[1], offset[2] = -offset[0], -offset[1], -offset[2]
            _count_angles(normal, centre + 3, offset, share, histogram)
    return result


@cython.cfunc
@cython.exceptval(check=False)
def _count_angles(
    source: cython.p_double,
    target: cython.p_double,
    offset: cython.p_double,
    share: cython.float,
    histogram: cython.p_float,
) -> cython.void:
    """The Darboux frame's angles. FPFH's shortcuts need unit normals, and a mean one is shorter."""
    v = cython.declare(cython.double[3])
    w = cython.declare(cython.double[3])
    cross(offset, source, v)
    cross(source, v, w)
    length: cython.double = sqrt(dot(v, v))
    if length > 0:
        turn: cython.double = atan2(dot(w, target) / length, dot(source, target))
        twist: cython.double = dot(v, target) / length
        slope: cython.double = dot(source, offset) / sqrt(dot(offset, offset))
        # As in PCL, the two cosines are binned from -π to π like the angle.
        histogram[bin_of((turn / M_PI + 1) / 2, 45)] += share
        histogram[45 + bin_of((twist / M_PI + 1) / 2, 45)] += share
        histogram[90 + bin_of((slope / M_PI + 1) / 2, 45)] += share

"""Planes among surfels. A plane is its unit normal towards the lens, then the lens's distance."""

import cython
import numpy as np
from cython.cimports.libc.math import fabsf, sqrt
from cython.cimports.passerby.sensors.kernels.arrays import Doubles, DoublesIn, Floats2, FloatsIn2
from numpy.typing import NDArray

# A surfel is on a plane if it is within NEAR_M + PER_M × its depth, and does not face elsewhere.
NEAR_M = cython.declare(cython.float, 0.025)
PER_M = cython.declare(cython.float, 0.01)
MIN_COSINE = cython.declare(cython.float, 0.85)
# A camera's errors are shared by its pixels, so more surfels than this add no certainty.
INDEPENDENT = cython.declare(cython.double, 200)
SEEDS = cython.declare(cython.int, 24)
VOTERS = cython.declare(cython.int, 400)


def band_m(depth_m: "NDArray[np.float32]") -> "NDArray[np.float32]":
    """How far from a plane its own readings may be."""
    return np.asarray(NEAR_M + PER_M * depth_m)


def refine(
    surfels: FloatsIn2, start: DoublesIn, tilt_rad: cython.double, height_m: cython.double
) -> "NDArray[np.float64]":
    """The plane near `start`, whose errors are about as given, by Tukey's weights in a band
    that narrows."""
    _check(surfels, start)
    result = np.array(start)
    plane: Doubles = result
    normal = cython.declare(cython.double[16])
    turn: cython.int
    for turn in range(6):
        _accumulate(surfels, plane, 0.04 / (1 << turn) if turn < 3 else 0, normal)
        _step(plane, start, normal, 1 / (tilt_rad * tilt_rad), 1 / (height_m * height_m))
    return result


def split(
    surfels: FloatsIn2, plane: DoublesIn
) -> "tuple[NDArray[np.float32], NDArray[np.float32]]":
    """The surfels on the plane, and the others."""
    _check(surfels, plane)
    result = np.empty((surfels.shape[0], 6), np.float32)
    parted: Floats2 = result
    single = cython.declare(cython.float[4], [plane[0], plane[1], plane[2], plane[3]])
    on: cython.Py_ssize_t = 0
    for k in range(surfels.shape[0]):
        inside = _weight(cython.address(surfels[k, 0]), single, 0) > 0
        row = on if inside else surfels.shape[0] - 1 - (k - on)
        on += inside
        for column in range(6):
            parted[row, column] = surfels[k, column]
    return result[:on], result[on:]


def likeliest(surfels: FloatsIn2) -> "NDArray[np.float64]":
    """Of the tangent planes of some surfels, the one that most others lie near. NaN if none."""
    result = np.full(4, np.nan)
    best: Doubles = result
    _check(surfels, best)
    count = surfels.shape[0]
    plane = cython.declare(cython.float[4])
    most: cython.float = 0
    seed: cython.int
    for seed in range(SEEDS):
        k = count * seed // SEEDS
        while k < count and not _has_normal(cython.address(surfels[k, 0])):
            k += 1
        if k == count:
            break
        plane[3] = 0
        for axis in range(3):
            plane[axis] = surfels[k, 3 + axis]
            plane[3] -= surfels[k, 3 + axis] * surfels[k, axis]
        votes: cython.float = 0
        k = 0
        while k < count:
            votes += _weight(cython.address(surfels[k, 0]), plane, 0.02)
            k += 1 + count // VOTERS
        if votes > most:
            most = votes
            for axis in range(4):
                best[axis] = plane[axis]
    return result


@cython.cfunc
def _check(surfels: FloatsIn2, plane: DoublesIn) -> cython.void:
    if surfels.shape[1] != 6 or plane.shape[0] != 4:
        raise ValueError("a surfel has six numbers, and a plane four")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _has_normal(surfel: cython.p_const_float) -> cython.bint:
    return fabsf(surfel[3]) + fabsf(surfel[4]) + fabsf(surfel[5]) > 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _weight(
    surfel: cython.p_const_float, plane: cython.p_float, slack: cython.float
) -> cython.float:
    off = plane[0] * surfel[0] + plane[1] * surfel[1] + plane[2] * surfel[2] + plane[3]
    band = NEAR_M + (PER_M + slack) * surfel[2]
    if not fabsf(off) < band:
        return 0
    weight: cython.float = (1 - (off / band) * (off / band)) * (1 - (off / band) * (off / band))
    if not _has_normal(surfel):
        return weight / 4
    cosine = plane[0] * surfel[3] + plane[1] * surfel[4] + plane[2] * surfel[5]
    return weight if cosine > MIN_COSINE else 0


@cython.cfunc
@cython.exceptval(check=False)
def _accumulate(
    surfels: FloatsIn2, plane: Doubles, slack: cython.float, sums: cython.p_double
) -> cython.void:
    """The weighted sum of p pᵀ, for p = (x, y, z, 1)."""
    single = cython.declare(cython.float[4], [plane[0], plane[1], plane[2], plane[3]])
    point = cython.declare(cython.double[4], [0, 0, 0, 1])
    total = cython.declare(cython.double[16], [0] * 16)
    count: cython.double = 0
    for k in range(surfels.shape[0]):
        weight: cython.double = _weight(cython.address(surfels[k, 0]), single, slack)
        if weight > 0:
            count += weight
            point[0], point[1], point[2] = surfels[k, 0], surfels[k, 1], surfels[k, 2]
            noise = (NEAR_M + PER_M * point[2]) / 2
            weight /= noise * noise
            for row in range(4):
                for column in range(4):
                    total[4 * row + column] += weight * point[row] * point[column]
    for entry in range(16):
        sums[entry] = total[entry] * INDEPENDENT / (INDEPENDENT + count)


@cython.cfunc
@cython.exceptval(check=False)
def _step(
    plane: Doubles,
    start: DoublesIn,
    sums: cython.p_double,
    tilt_stiffness: cython.double,
    height_stiffness: cython.double,
) -> cython.void:
    """Minimise the squared distances and the pull of `start`, keeping the normal's length."""
    system = cython.declare(cython.double[5][5])
    unbending: cython.double = 1e10
    for row in range(4):
        stiffness = tilt_stiffness if row < 3 else height_stiffness
        system[row][4] = stiffness * (start[row] - plane[row])
        for column in range(4):
            system[row][4] -= sums[4 * row + column] * plane[column]
            system[row][column] = sums[4 * row + column] + (stiffness if row == column else 0)
            if row < 3 and column < 3:
                system[row][column] += unbending * plane[row] * plane[column]
    for pivot in range(4):  # Gauss-Jordan; the matrix is positive definite
        for row in range(4):
            factor = system[row][pivot] / system[pivot][pivot] if row != pivot else 0
            for column in range(5):
                system[row][column] -= factor * system[pivot][column]
    for row in range(4):
        plane[row] += system[row][4] / system[row][row]
    length = sqrt(plane[0] * plane[0] + plane[1] * plane[1] + plane[2] * plane[2])
    for row in range(4):
        plane[row] /= length

"""What the descriptors' kernels have in common. The .pxd beside this file has the one-liners."""

import cython
import numpy as np
from cython.cimports.libc.math import copysign, fabs, sqrt

if not cython.compiled:  # the .pxd declares these to the compiler
    from cython.cimports.passerby.depth.kernels.arrays import FloatsIn2, Ints, IntsIn


def layer_sizes(
    points: FloatsIn2, normals: FloatsIn2, layer_of: IntsIn, layers: cython.int
) -> Ints:
    """How many points each layer has. Raises unless the arguments are safe to index."""
    if not points.shape[0] == normals.shape[0] == layer_of.shape[0]:
        raise ValueError("each point needs one normal and one layer")
    if not points.shape[1] == normals.shape[1] == 3:
        raise ValueError("points and normals need three coordinates")
    sizes = np.bincount(layer_of, minlength=layers)
    if len(sizes) != layers:
        raise ValueError("a point is in no layer")
    return sizes.astype(np.int32)


def principal_axes(
    scatter: cython.p_double, spreads: cython.p_double, axes: cython.p_double
) -> cython.void:
    """A symmetric 3 × 3 matrix's eigenvalues, falling, and its eigenvectors as rows.

    Jacobi's rotations overwrite `scatter`. They stay exact where two eigenvalues are close.
    """
    k: cython.int
    turn: cython.int
    for k in range(9):
        axes[k] = k % 4 == 0
    for turn in range(24):
        if not fabs(scatter[1]) + fabs(scatter[2]) + fabs(scatter[5]) > 1e-9 * (
            scatter[0] + scatter[4] + scatter[8]
        ):
            break
        p: cython.int = turn % 3
        q: cython.int = (turn + 1) % 3
        if scatter[3 * p + q] == 0:
            continue
        lean: cython.double = (scatter[4 * q] - scatter[4 * p]) / (2 * scatter[3 * p + q])
        tangent: cython.double = copysign(1, lean) / (fabs(lean) + sqrt(lean * lean + 1))
        cosine: cython.double = 1 / sqrt(tangent * tangent + 1)
        for k in range(3):
            _rotate(scatter, 3 * p + k, 3 * q + k, cosine, tangent)
            _rotate(axes, 3 * p + k, 3 * q + k, cosine, tangent)
        for k in range(3):
            _rotate(scatter, 3 * k + p, 3 * k + q, cosine, tangent)
    for k in range(3):
        spreads[k] = scatter[4 * k]
    for turn in range(3):
        p = turn % 2
        if spreads[p] < spreads[p + 1]:
            spreads[p], spreads[p + 1] = spreads[p + 1], spreads[p]
            for k in range(3 * p, 3 * p + 3):
                axes[k], axes[k + 3] = axes[k + 3], axes[k]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rotate(
    values: cython.p_double,
    a: cython.int,
    b: cython.int,
    cosine: cython.double,
    tangent: cython.double,
) -> cython.void:
    first, second = values[a], values[b]
    values[a], values[b] = cosine * (first - tangent * second), cosine * (second + tangent * first)

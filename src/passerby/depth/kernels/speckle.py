"""Speckle: readings that lie on no surface, since those around them are at other distances."""

import cython
import numpy as np
from cython.cimports.passerby.depth.kernels.arrays import Depth, Readings2
from numpy.typing import NDArray

SAMPLES = cython.declare(cython.int, 24)  # each way


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _agree(reading: cython.ushort, other: cython.ushort) -> cython.bint:
    """To within a sixteenth."""
    apart: cython.ushort = max(reading, other) - min(reading, other)
    return apart <= reading >> 4


def speckled_share(depth: Depth) -> float:
    """The share of the image in which two readings side by side disagree, from a sample."""
    rows: cython.Py_ssize_t = depth.shape[0]
    columns: cython.Py_ssize_t = depth.shape[1]
    if rows < SAMPLES or columns < SAMPLES:
        return 0.0
    speckled: cython.int = 0
    down: cython.int
    across: cython.int
    for down in range(SAMPLES):
        row: cython.Py_ssize_t = (2 * down + 1) * rows // (2 * SAMPLES)
        for across in range(SAMPLES):
            column: cython.Py_ssize_t = (2 * across + 1) * (columns - 1) // (2 * SAMPLES)
            left: cython.ushort = depth[row, column]
            right: cython.ushort = depth[row, column + 1]
            speckled += 0 < left < 65535 and 0 < right < 65535 and not _agree(left, right)
    pairs: cython.double = SAMPLES * SAMPLES
    return float(speckled / pairs)


def despeckle(depth: Depth) -> "NDArray[np.uint16]":
    """Only the readings that three of their four neighbours agree with."""
    result = np.zeros((depth.shape[0], depth.shape[1]), np.uint16)
    kept: Readings2 = result
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(1, depth.shape[0] - 1):
        for column in range(1, depth.shape[1] - 1):
            here: cython.ushort = depth[row, column]
            votes: cython.ushort = _agree(here, depth[row - 1, column])
            votes += _agree(here, depth[row + 1, column])
            votes += _agree(here, depth[row, column - 1])
            votes += _agree(here, depth[row, column + 1])
            kept[row, column] = here if votes >= 3 else 0
    return result

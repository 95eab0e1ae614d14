"""Lays a turn out as a view, which `cells.pxd` describes."""

import cython
from cython.cimports.libc.math import INFINITY, M_PI, fabs, sqrt
from cython.cimports.passerby.laser.kernels.arrays import DoublesIn2, Floats2, FloatsIn
from cython.cimports.passerby.laser.kernels.cells import (
    CELLS,
    NORMAL_X,
    NORMAL_Y,
    RANGE,
    ROWS,
    X,
    Y,
)

SHAPE = ROWS, CELLS
_HALF_CHORD_M = cython.declare(cython.double, 0.11)  # a leg is flat over less than two of these
_FLAT_M = cython.declare(cython.double, 0.03)
_LONGEST_CHORD_M = cython.declare(cython.double, 1.2)


def lay_out(ranges: FloatsIn, directions: DoublesIn2, view: Floats2) -> None:
    size: cython.Py_ssize_t = ranges.shape[0]
    if not 0 < size == directions.shape[0] or directions.shape[1] != 2:
        raise ValueError("the directions do not fit the scan")
    if view.shape[0] != ROWS or view.shape[1] != CELLS:
        raise ValueError("the view has the wrong shape")
    cell: cython.Py_ssize_t
    beam: cython.Py_ssize_t
    each: cython.double = size / cython.cast(cython.double, CELLS)
    cells: cython.p_float = cython.address(view[0, 0])
    first: cython.Py_ssize_t = 0
    for cell in range(CELLS):
        end = min(cython.cast(cython.Py_ssize_t, (cell + 1) * each + 0.5), size)
        best: cython.Py_ssize_t = min(first, size - 1)
        nearest: cython.float = ranges[best] if ranges[best] < INFINITY else INFINITY
        for beam in range(best + 1, end):
            if ranges[beam] < nearest:
                nearest, best = ranges[beam], beam
        own = cells + cell
        own[RANGE], own[NORMAL_X], own[NORMAL_Y] = nearest, 0, 0
        own[X], own[Y] = nearest * directions[best, 0], nearest * directions[best, 1]
        first = end
    for cell in range(0, CELLS, 2):
        _find_normal(cells, cell)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find_normal(view: cython.p_float, cell: cython.Py_ssize_t) -> cython.void:
    own = view + cell
    cells: cython.float = _HALF_CHORD_M * CELLS / (2 * M_PI) / own[RANGE]
    aside = cython.cast(cython.int, cells if 0 <= cells < 30 else 30) + 2
    before = view + (cell - aside if cell >= aside else cell - aside + CELLS)
    after = view + (cell + aside if cell + aside < CELLS else cell + aside - CELLS)
    x: cython.float = before[Y] - after[Y]
    y: cython.float = after[X] - before[X]
    chord: cython.float = sqrt(x * x + y * y)
    bulge: cython.float = x * (own[X] - before[X]) + y * (own[Y] - before[Y])
    swept: cython.bint = (before[RANGE] > 0) & (own[RANGE] > 0) & (after[RANGE] > 0)
    if swept & (chord < _LONGEST_CHORD_M) & (fabs(bulge) < _FLAT_M * chord):
        own[NORMAL_X], own[NORMAL_Y] = x / chord, y / chord


@cython.cfunc
@cython.exceptval(check=False)
def cell_of(x: cython.double, y: cython.double) -> cython.int:
    """To a fifth of a cell, at a tenth of `atan2`'s cost. What is not a number is in cell 0."""
    steep = fabs(y) > fabs(x)
    slope: cython.double = min(fabs(x), fabs(y)) / max(fabs(x), fabs(y))
    angle: cython.double = M_PI / 4 * slope + slope * (1 - slope) * (0.2447 + 0.0663 * slope)
    angle = M_PI / 2 - angle if steep else angle
    angle = M_PI - angle if x < 0 else angle
    cells: cython.double = (2 * M_PI - angle if y < 0 else angle) * (CELLS / (2 * M_PI)) + 0.25
    return cython.cast(cython.int, cells) if 0 < cells < CELLS else 0

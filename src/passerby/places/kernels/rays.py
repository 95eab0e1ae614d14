"""Scans cast in a grid map. A ray crosses a whole square of free cells in each step."""

import cython
import numpy as np
from cython.cimports.libc.math import M_PI, cos, fabs, sin
from cython.cimports.passerby.places.kernels.arrays import (
    Bytes2,
    BytesIn2,
    Doubles2,
    Floats2,
    Ints,
    Ints2,
    IntsIn2,
)


def measure_clearance(grid: Bytes2) -> None:
    """Each free cell, given as 255, gets the king's moves to the nearest cell that is 0. The rim
    becomes 0, so no ray can leave."""
    rows, columns = grid.shape[0], grid.shape[1]
    for row in range(rows):
        for column in range(columns):
            if row == 0 or column == 0 or row == rows - 1 or column == columns - 1:
                grid[row, column] = 0
            else:
                up = row - 1
                least = min(grid[up, column - 1], grid[up, column], grid[up, column + 1])
                grid[row, column] = min(grid[row, column], min(least, grid[row, column - 1]) + 1)
    for row in range(rows - 2, 0, -1):
        for column in range(columns - 2, 0, -1):
            down = row + 1
            least = min(grid[down, column - 1], grid[down, column], grid[down, column + 1])
            grid[row, column] = min(grid[row, column], min(least, grid[row, column + 1]) + 1)


def cast(clearance: BytesIn2, cells: IntsIn2, reach: cython.double, out: Floats2) -> None:
    """From the middle of each cell, given by row and column, to the first blocked cell or to
    `reach`, in cells. Beam k of n heads (k + 0.5) / n of a turn anticlockwise from the columns'
    direction, so that none passes exactly between two cells that touch at a corner."""
    beams: cython.int = out.shape[1]
    rows, columns = clearance.shape[0], clearance.shape[1]
    if cells.shape[1] != 2 or out.shape[0] != cells.shape[0] or beams % 8 or not 0 < reach < 1e6:
        raise ValueError("the scans do not fit the cells")
    table: Doubles2 = np.empty((beams, 5))
    under_way: Ints = np.empty(beams, np.intc)
    steps: Ints2 = np.empty((beams, 2), np.intc)
    for beam in range(beams):
        angle = 2 * M_PI * (beam + 0.5) / beams
        table[beam, 0], table[beam, 1] = fabs(cos(angle)), fabs(sin(angle))
        table[beam, 2], table[beam, 3] = 1 / table[beam, 0], 1 / table[beam, 1]
        steps[beam, 0] = 1 if cos(angle) > 0 else -1
        steps[beam, 1] = -columns if sin(angle) > 0 else columns
    size: cython.Py_ssize_t = rows * columns
    for scan in range(cells.shape[0]):
        if not (0 <= cells[scan, 0] < rows and 0 <= cells[scan, 1] < columns):
            raise ValueError("a cell lies outside the map")
        grid = cython.address(clearance[0, 0])
        start: cython.Py_ssize_t = cells[scan, 0] * columns + cells[scan, 1]
        for beam in range(beams):
            under_way[beam], table[beam, 4] = beam, 0
        count = beams
        # All rays take a step by turns, so that the processor need not wait for any one of them.
        while count:
            left: cython.int = 0
            for k in range(count):
                beam = under_way[k]
                ray = cython.address(table[beam, 0])
                across = cython.cast(cython.int, ray[4] * ray[0] + 0.5)
                down = cython.cast(cython.int, ray[4] * ray[1] + 0.5)
                at = (
                    start
                    + across * steps[beam, 0]
                    + cython.cast(cython.long, down) * steps[beam, 1]
                )
                free: cython.int = grid[at] if 0 <= at < size else 0
                further = min((across + free - 0.5) * ray[2], (down + free - 0.5) * ray[3])
                out[scan, beam] = min(ray[4], reach)
                under_way[left] = beam
                left += (free > 0) & (ray[4] < reach)
                ray[4] = further + 1e-7
            count = left

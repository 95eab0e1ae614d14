"""What lies round a segment: the ranges beside it, and the segments nearest to it."""

import cython
from cython.cimports.libc.math import INFINITY, M_PI, atan2, sqrt
from cython.cimports.passerby.laser.kernels.arrays import DoublesIn2, Floats2, FloatsIn, IntsIn

_LOOKED_AT = cython.declare(cython.Py_ssize_t, 10)  # segments to each side
_REACH_M = cython.declare(cython.double, 1.2)


def window(
    ranges: FloatsIn,
    step: cython.double,
    outlines: DoublesIn2,
    cells: cython.Py_ssize_t,
    width: cython.double,
    depth: cython.double,
    out: Floats2,
    column: cython.Py_ssize_t,
) -> None:
    """Each cell holds its nearest return: -1 from `depth` before the segment, and 1 from as far
    behind it, or with no return. The cells span `width` metres there, at any range and resolution.
    """
    size: cython.Py_ssize_t = ranges.shape[0]
    if not (size > 8 and 6 < step * size < 7 and 0 < width < INFINITY and outlines.shape[1] == 3):
        raise ValueError("the window does not fit the scan")
    if out.shape[0] != outlines.shape[0] or not 0 <= column <= column + cells <= out.shape[1]:
        raise ValueError("the features do not fit the segments")
    for row in range(out.shape[0]):
        x, y = outlines[row, 0], outlines[row, 1]
        away = sqrt(x * x + y * y)
        if not (away < INFINITY and step > 1e-5):
            raise ValueError("a segment is nowhere")
        each = min(width / max(away, 1e-9), M_PI) / step / cells  # beams to a cell
        start = atan2(y, x) / step - each * cells / 2 + size + 1  # above 0, so a cast rounds down
        for cell in range(cells):
            first = cython.cast(cython.long, start + each * cell)
            last = cython.cast(cython.long, start + each * (cell + 1)) - 1
            if last < first:  # the cell lies between two beams
                first = last = cython.cast(cython.long, start + each * (cell + 0.5) - 0.5)
            beam = first
            while beam >= size:
                beam -= size
            nearest: cython.float = INFINITY
            for _ in range(last - first + 1):
                nearest = ranges[beam] if ranges[beam] < nearest else nearest
                beam = beam + 1 if beam + 1 < size else 0
            out[row, column + cell] = max(-1, min((nearest - away) / depth, 1))


def neighbours(
    outlines: DoublesIn2,
    kept: IntsIn,
    count: cython.Py_ssize_t,
    out: Floats2,
    column: cython.Py_ssize_t,
) -> None:
    """The nearest segments, nearest first: each one's distance, offset along and across the line
    of sight, and width. One that is missing is at the limit of reach, with no offset or width."""
    size: cython.Py_ssize_t = outlines.shape[0]
    fits = out.shape[0] == kept.shape[0] and 0 <= column <= column + 4 * count <= out.shape[1]
    if not fits or outlines.shape[1] != 3:
        raise ValueError("the features do not fit the segments")
    for row in range(kept.shape[0]):
        own: cython.Py_ssize_t = kept[row]
        if not 0 <= own < size:
            raise ValueError("no such segment")
        x, y = outlines[own, 0], outlines[own, 1]
        away = max(sqrt(x * x + y * y), 1e-9)
        for k in range(4 * count):
            out[row, column + k] = 0 if k % 4 else _REACH_M
        before = min(_LOOKED_AT, (size - 1) // 2)
        for offset in range(-before, min(_LOOKED_AT, size - 1 - before) + 1):
            other = own + offset
            other = other + size if other < 0 else other - size if other >= size else other
            dx, dy = outlines[other, 0] - x, outlines[other, 1] - y
            gap, place = sqrt(dx * dx + dy * dy), column + 4 * count
            while offset and place > column and gap < out[row, place - 4]:
                place -= 4
            if place < column + 4 * count:
                for k in range(column + 4 * count - 1, place + 3, -1):
                    out[row, k] = out[row, k - 4]
                out[row, place], out[row, place + 1] = gap, (dx * x + dy * y) / away
                out[row, place + 2] = (dy * x - dx * y) / away
                out[row, place + 3] = min(outlines[other, 2], _REACH_M)

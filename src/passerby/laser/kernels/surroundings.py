"""What lies round a segment: the ranges beside it, and the segments nearest to it."""

import cython
from cython.cimports.libc.math import INFINITY, M_PI, atan2, log2, sqrt
from cython.cimports.passerby.laser.kernels.arrays import DoublesIn2, Floats2, FloatsIn, IntsIn

_LOOKED_AT = cython.declare(cython.Py_ssize_t, 10)  # segments to each side
_REACH_M = cython.declare(cython.double, 1.2)


def windows(
    ranges: FloatsIn,
    step: cython.double,
    outlines: DoublesIn2,
    kept: IntsIn,
    sizes: DoublesIn2,
    minima: Floats2,
    out: Floats2,
    column: cython.Py_ssize_t,
) -> None:
    """A row of `sizes` is a window's cells, and its width and depth in metres, at any range and
    resolution. Each cell holds its nearest return: -1 from that depth before the segment, and 1
    from as far behind it, or with no return. Then come the segment's range and its beams' spacing,
    which tell how far the detail can be trusted. `minima` is scratch."""
    size: cython.Py_ssize_t = ranges.shape[0]
    if not (size > 8 and 6 < step * size < 7 and step > 1e-5 and outlines.shape[1] == 3):
        raise ValueError("the windows do not fit the scan")
    if minima.shape[1] != 2 * size or minima.shape[0] < log2(size) or sizes.shape[1] != 3:
        raise ValueError("the buffers do not fit the scan")
    total: cython.double = 2
    for window in range(sizes.shape[0]):
        if not (sizes[window, 0] >= 1 and 0 < sizes[window, 1] < INFINITY):
            raise ValueError("a window has no size")
        total += sizes[window, 0]
    if out.shape[0] != kept.shape[0] or not 0 <= column <= out.shape[1] - total:
        raise ValueError("the features do not fit the segments")
    table: cython.p_float = cython.address(minima[0, 0])
    for beam in range(size):
        table[beam] = table[beam + size] = ranges[beam] if ranges[beam] < INFINITY else INFINITY
    levels: cython.int = 1
    for row in range(kept.shape[0]):
        if not 0 <= kept[row] < outlines.shape[0]:
            raise ValueError("no such segment")
        x, y = outlines[kept[row], 0], outlines[kept[row], 1]
        away = sqrt(x * x + y * y)
        if not away < INFINITY:
            raise ValueError("a segment is nowhere")
        middle = atan2(y, x) / step + size + 1  # above 0, so that a cast rounds down
        features: cython.p_float = cython.address(out[row, column])
        for window in range(sizes.shape[0]):
            cells = cython.cast(cython.int, sizes[window, 0])
            each: cython.double = min(sizes[window, 1] / max(away, 1e-9), M_PI) / step / cells
            level: cython.int = 0
            while 2 << level <= each:
                level += 1
            while levels <= level:
                _double_the_runs(table + (levels - 1) * 2 * size, 2 * size, 1 << (levels - 1))
                levels += 1
            start: cython.double = middle - each * cells / 2
            _nearest(table + level * 2 * size, 1 << level, start, each, cells, features)
            here: cython.float = away
            scale: cython.float = 1 / sizes[window, 2]
            for cell in range(cells):
                depth: cython.float = (features[cell] - here) * scale
                depth = depth if depth < 1 else 1
                features[cell] = depth if depth > -1 else -1
            features += cells
        features[0], features[1] = away, away * step


@cython.cfunc
@cython.exceptval(check=False)
def _double_the_runs(
    minima: cython.p_float, size: cython.Py_ssize_t, run: cython.Py_ssize_t
) -> cython.void:
    """From the least of each run of beams, to that of each run twice as long, in the next row."""
    for beam in range(size - run):
        minima[size + beam] = min(minima[beam], minima[beam + run])
    for beam in range(size - run, size):
        minima[size + beam] = minima[beam]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _nearest(
    minima: cython.p_const_float,
    run: cython.int,
    start: cython.double,
    each: cython.double,
    cells: cython.int,
    out: cython.p_float,
) -> cython.void:
    """Two runs cover a cell of `each` beams. One that lies between two beams takes the nearer."""
    cell: cython.int
    first = cython.cast(cython.int, start)
    for cell in range(cells):
        end = cython.cast(cython.int, start + each * (cell + 1))
        if each < 1:
            between = cython.cast(cython.int, start + each * (cell + 0.5) - 0.5)
            out[cell] = minima[between + (end - first) * (first - between)]
        else:
            out[cell] = min(minima[first], minima[max(end - run, first)])
        first = end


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

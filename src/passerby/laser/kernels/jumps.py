"""Cuts a turn's returns into segments, wherever the range jumps."""

import cython
from cython.cimports.libc.math import cos, fabs, sin, sqrt
from cython.cimports.passerby.laser.kernels.arrays import (
    Doubles2,
    DoublesIn2,
    FloatsIn,
    Ints,
    Ints2,
    IntsIn2,
    Places,
)


def cut(
    ranges: FloatsIn,
    directions: DoublesIn2,
    step: cython.double,
    jump: cython.double,
    beams: Ints,
    points: Doubles2,
    spans: Ints2,
    outlines: Doubles2,
) -> tuple[int, int]:
    """Returns the number of points and of segments. The points start at a jump, so that no
    segment lies across their end. A span is a segment's first point and the one after its last.
    An outline is its centroid and its width."""
    size: cython.Py_ssize_t = ranges.shape[0]
    rows = min(directions.shape[0], beams.shape[0], points.shape[0], spans.shape[0])
    columns = min(directions.shape[1], points.shape[1], spans.shape[1])
    if min(rows, outlines.shape[0]) < size or columns < 2 or outlines.shape[1] < 3:
        raise ValueError("the buffers do not fit the scan")
    last: cython.Py_ssize_t = -1
    for beam in range(size):
        if ranges[beam] > 0:
            last = beam
    if last < 0:
        return 0, 0
    start: cython.Py_ssize_t = 0
    for beam in range(size):
        if ranges[beam] > 0:
            if _parted(ranges, last, beam, step, jump):
                start = beam
                break
            last = beam
    count: cython.Py_ssize_t = 0
    segments: cython.Py_ssize_t = 0
    for offset in range(size):
        beam = start + offset if start + offset < size else start + offset - size
        if ranges[beam] > 0:
            if count == 0 or _parted(ranges, last, beam, step, jump):
                spans[segments, 0] = count
                segments += 1
            beams[count], last = beam, beam
            points[count, 0] = ranges[beam] * directions[beam, 0]
            points[count, 1] = ranges[beam] * directions[beam, 1]
            count += 1
            spans[segments - 1, 1] = count
    for segment in range(segments):
        first, end = spans[segment, 0], spans[segment, 1]
        x: cython.double = 0
        y: cython.double = 0
        for point in range(first, end):
            x, y = x + points[point, 0], y + points[point, 1]
        dx, dy = points[end - 1, 0] - points[first, 0], points[end - 1, 1] - points[first, 1]
        outlines[segment, 0], outlines[segment, 1] = x / (end - first), y / (end - first)
        outlines[segment, 2] = sqrt(dx * dx + dy * dy)
    return count, segments


def sift(
    spans: IntsIn2,
    outlines: DoublesIn2,
    fewest: cython.int,
    widest: cython.double,
    angle: cython.double,
    kept: Ints,
    centres: Places,
) -> int:
    """The size filter. Returns how many segments pass. Their `centres` are turned by `angle`."""
    if min(outlines.shape[0], kept.shape[0], centres.shape[0]) < spans.shape[0]:
        raise ValueError("the buffers do not fit the segments")
    if spans.shape[1] != 2 or outlines.shape[1] != 3:
        raise ValueError("the buffers have the wrong shape")
    count: cython.Py_ssize_t = 0
    c, s = cos(angle), sin(angle)
    for segment in range(spans.shape[0]):
        if spans[segment, 1] - spans[segment, 0] >= fewest and outlines[segment, 2] <= widest:
            x, y, kept[count] = outlines[segment, 0], outlines[segment, 1], segment
            centres[count].real, centres[count].imag = c * x - s * y, s * x + c * y
            count += 1
    return int(count)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _parted(
    ranges: FloatsIn,
    before: cython.Py_ssize_t,
    beam: cython.Py_ssize_t,
    step: cython.double,
    jump: cython.double,
) -> cython.bint:
    """A few beams with no return, as dark cloth gives, do not cut a leg in two."""
    missing = beam - before - 1 if beam > before else beam - before - 1 + ranges.shape[0]
    hole = missing * step * min(ranges[before], ranges[beam])
    return fabs(ranges[beam] - ranges[before]) > jump or hole > jump / 2

"""The 13 features of a segment's shape, after Arras, Martínez Mozos and Burgard (2007)."""

import cython
from cython.cimports.libc.math import M_PI, atan2, fabs, sqrt
from cython.cimports.passerby.laser.kernels.arrays import (
    Doubles2,
    DoublesIn2,
    Floats2,
    IntsIn,
    IntsIn2,
)

NAMES = (
    *("number of points", "standard deviation", "deviation from the median"),
    *("jump from the segment before", "jump to the segment after", "width"),
    *("linearity", "circularity", "radius"),
    *("boundary length", "boundary regularity", "mean curvature", "mean angular difference"),
)
FAR_M = cython.declare(cython.double, 10.0)  # a straight segment's radius, and the largest jump


def describe(
    points: DoublesIn2,
    spans: IntsIn2,
    kept: IntsIn,
    fewest: cython.int,
    scratch: Doubles2,
    out: Floats2,
) -> None:
    """Fills the first 13 columns of `out`, a row for each segment in `kept`. A jump passes over
    segments of under `fewest` points, which are mostly beams that have split at an edge."""
    size: cython.Py_ssize_t = points.shape[0]
    if points.shape[1] != 2 or spans.shape[1] != 2 or scratch.shape[0] < 4:
        raise ValueError("the buffers have the wrong shape")
    if scratch.shape[1] < size:
        raise ValueError("the buffers do not fit the scan")
    if out.shape[0] != kept.shape[0] or out.shape[1] < 13:
        raise ValueError("the features do not fit the segments")
    for row in range(kept.shape[0]):
        if not 0 <= kept[row] < spans.shape[0]:
            raise ValueError("no such segment")
        first: cython.Py_ssize_t = spans[kept[row], 0]
        end: cython.Py_ssize_t = spans[kept[row], 1]
        before: cython.Py_ssize_t = spans[_next_to(spans, kept[row], -1, fewest), 1] - 1
        after: cython.Py_ssize_t = spans[_next_to(spans, kept[row], 1, fewest), 0]
        if not (0 <= first < end <= size and 0 <= before < size and 0 <= after < size):
            raise ValueError("a segment lies outside the points")
        count = end - first
        features = cython.address(out[row, 0])
        xs, ys = cython.address(scratch[0, 0]), cython.address(scratch[1, 0])
        _face_the_scanner(cython.address(points[first, 0]), count, xs, ys)
        features[0] = count
        features[2] = _from_median(
            xs, ys, count, cython.address(scratch[2, 0]), cython.address(scratch[3, 0])
        )
        features[3] = _gap(points, first, before)
        features[4] = _gap(points, end - 1, after)
        features[5] = _length(xs[count - 1] - xs[0], ys[count - 1] - ys[0])
        _fits(xs, ys, count, features)
        _boundary(xs, ys, count, features)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _length(x: cython.double, y: cython.double) -> cython.double:
    return sqrt(x * x + y * y)


@cython.cfunc
@cython.exceptval(check=False)
def _next_to(
    spans: IntsIn2, segment: cython.Py_ssize_t, way: cython.int, fewest: cython.int
) -> cython.Py_ssize_t:
    for _ in range(spans.shape[0]):
        segment = (segment + way + spans.shape[0]) % spans.shape[0]
        if spans[segment, 1] - spans[segment, 0] >= fewest:
            break
    return segment


@cython.cfunc
@cython.exceptval(check=False)
def _gap(points: DoublesIn2, a: cython.Py_ssize_t, b: cython.Py_ssize_t) -> cython.double:
    """Negative where `b` is the nearer, so that two large jumps mean a local minimum."""
    gap = min(_length(points[a, 0] - points[b, 0], points[a, 1] - points[b, 1]), FAR_M)
    nearer = _length(points[b, 0], points[b, 1]) < _length(points[a, 0], points[a, 1])
    return -gap if nearer else gap


@cython.cfunc
@cython.exceptval(check=False)
def _face_the_scanner(
    pairs: cython.p_const_double, count: cython.Py_ssize_t, xs: cython.p_double, ys: cython.p_double
) -> cython.void:
    """From the centroid, with x along the line of sight: a median depends on its axes."""
    x = y = 0.0
    for i in range(count):
        x, y = x + pairs[2 * i] / count, y + pairs[2 * i + 1] / count
    away = max(_length(x, y), 1e-9)
    for i in range(count):
        dx, dy = pairs[2 * i] - x, pairs[2 * i + 1] - y
        xs[i], ys[i] = (dx * x + dy * y) / away, (dy * x - dx * y) / away


@cython.cfunc
@cython.exceptval(check=False)
def _from_median(
    xs: cython.p_double,
    ys: cython.p_double,
    count: cython.Py_ssize_t,
    spare_xs: cython.p_double,
    spare_ys: cython.p_double,
) -> cython.double:
    for i in range(count):
        spare_xs[i], spare_ys[i] = xs[i], ys[i]
    x, y, total = _median(spare_xs, count), _median(spare_ys, count), 0.0
    for i in range(count):
        total += _length(xs[i] - x, ys[i] - y)
    return total / count


@cython.cfunc
@cython.exceptval(check=False)
def _median(values: cython.p_double, count: cython.Py_ssize_t) -> cython.double:
    """By quickselect, which reorders the values."""
    middle = count // 2
    low: cython.Py_ssize_t = 0
    high: cython.Py_ssize_t = count - 1
    while low < high:
        pivot, left, right = values[middle], low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        if right < middle:
            low = left
        if middle < left:
            high = right
    below = values[middle] if count % 2 else values[0]
    for i in range(middle):
        below = max(below, values[i])
    return (below + values[middle]) / 2


@cython.cfunc
@cython.exceptval(check=False)
def _fits(
    xs: cython.p_double, ys: cython.p_double, count: cython.Py_ssize_t, features: cython.p_float
) -> cython.void:
    """The spread, and the least-squares line and circle. The circle's is linear in x² + y²."""
    xx = yy = xy = x_squares = y_squares = 0.0
    for i in range(count):
        x, y = xs[i], ys[i]
        xx, yy, xy = xx + x * x, yy + y * y, xy + x * y
        x_squares, y_squares = x_squares + x * (x * x + y * y), y_squares + y * (x * x + y * y)
    features[1] = sqrt((xx + yy) / max(count - 1, 1))
    features[6] = features[7] = max((xx + yy - _length(xx - yy, 2 * xy)) / 2, 0)
    features[8] = FAR_M
    determinant = xx * yy - xy * xy
    if determinant > 1e-9 * (xx + yy) * (xx + yy):
        x = (yy * x_squares - xy * y_squares) / (2 * determinant)
        y = (xx * y_squares - xy * x_squares) / (2 * determinant)
        radius, residuals = sqrt(x * x + y * y + (xx + yy) / count), 0.0
        for i in range(count):
            off = _length(xs[i] - x, ys[i] - y) - radius
            residuals += off * off
        features[7], features[8] = residuals, min(radius, FAR_M)


@cython.cfunc
@cython.exceptval(check=False)
def _boundary(
    xs: cython.p_double, ys: cython.p_double, count: cython.Py_ssize_t, features: cython.p_float
) -> cython.void:
    """Of the steps from point to point. A turn is positive where the segment bulges towards us."""
    total = squares = curvature = turning = old_x = old_y = old = 0.0
    for i in range(1, count):
        x, y = xs[i] - xs[i - 1], ys[i] - ys[i - 1]
        step = _length(x, y)
        total, squares = total + step, squares + step * step
        if i > 1:
            cross = old_y * x - old_x * y
            curvature += 2 * fabs(cross) / max(old * step * _length(old_x + x, old_y + y), 1e-12)
            if (old_y < 0) != (y < 0) and (cross > 0) == (old_y < 0):  # where the angle wraps
                turning += 2 * M_PI if cross > 0 else -2 * M_PI
        old_x, old_y, old = x, y, step
    if count > 2:  # the turns add up to the first step's angle less the last one's
        turning += atan2(ys[1] - ys[0], xs[1] - xs[0]) - atan2(old_y, old_x)
    steps, bends = max(count - 1, 1), max(count - 2, 1)
    features[9] = total
    features[10] = sqrt(max(squares / steps - total * total / steps / steps, 0))
    features[11], features[12] = curvature / bends, turning / bends

"""Where a cluster's points lie, seen from above."""

import cython
from cython.cimports.libc.math import INFINITY, atan2, cos, sin
from cython.cimports.passerby.depth.kernels.arrays import FloatsIn2


def outline(
    points: FloatsIn2, x: cython.double, y: cython.double, radius: cython.double
) -> "tuple[float, float, float, float, float, float] | None":
    """The box round the points within `radius` of (x, y), or None if there are none.

    It is given as its centre's x and y, its depth and width, its top and its yaw. The width lies
    along the points' main axis, which is the line of a person's shoulders.
    """
    if points.shape[1] != 3:
        raise ValueError("points need three coordinates")
    # Left to inference, sums become Python objects, and the loops ten times as slow.
    count: cython.double
    sum_x: cython.double
    sum_y: cython.double
    xx: cython.double
    yy: cython.double
    xy: cython.double
    top: cython.double
    dx: cython.double
    dy: cython.double
    ahead: cython.double
    aside: cython.double
    count = sum_x = sum_y = xx = yy = xy = top = 0.0
    for i in range(points.shape[0]):
        dx, dy = points[i, 0] - x, points[i, 1] - y
        if dx * dx + dy * dy <= radius * radius:
            count, sum_x, sum_y = count + 1, sum_x + dx, sum_y + dy
            xx, yy, xy = xx + dx * dx, yy + dy * dy, xy + dx * dy
            top = max(top, points[i, 2])
    if count == 0:
        return None
    spread: cython.double = yy - xx + (sum_x * sum_x - sum_y * sum_y) / count
    yaw: cython.double = atan2(2 * (sum_x * sum_y / count - xy), spread) / 2
    cosine, sine = cos(yaw), sin(yaw)
    back: cython.double = INFINITY
    front: cython.double = -INFINITY
    right: cython.double = INFINITY
    left: cython.double = -INFINITY
    for i in range(points.shape[0]):
        dx, dy = points[i, 0] - x, points[i, 1] - y
        if dx * dx + dy * dy <= radius * radius:
            ahead, aside = cosine * dx + sine * dy, cosine * dy - sine * dx
            back, front = min(back, ahead), max(front, ahead)
            right, left = min(right, aside), max(left, aside)
    ahead, aside = (back + front) / 2, (right + left) / 2
    centre_x, centre_y = x + cosine * ahead - sine * aside, y + sine * ahead + cosine * aside
    return centre_x, centre_y, front - back, left - right, top, yaw

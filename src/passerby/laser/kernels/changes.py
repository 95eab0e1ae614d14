"""Which segments stand where earlier beams went through."""

import cython
from cython.cimports.libc.math import INFINITY, M_PI, cos, fabs, sin, sqrt
from cython.cimports.passerby.laser.kernels.arrays import (
    Doubles2,
    DoublesIn2,
    FloatsIn2,
    FloatsIn3,
    IntsIn,
    IntsIn2,
)
from cython.cimports.passerby.laser.kernels.cells import CELLS, ROWS
from cython.cimports.passerby.laser.kernels.views import cell_of

_ASIDE_M = cython.declare(cython.double, 0.02)
_SAME_M = cython.declare(cython.double, 0.1)
_RIDING_M = cython.declare(cython.double, 0.05)
_DRIFT = cython.declare(cython.double, 0.02)  # of the way gone, and of the angle turned
# Each of these halves what an earlier view counts for. From another place, a tilted beam or a
# shiny surface hides other things; and where everything seems to have moved, the view has.
_ELSEWHERE_M = cython.declare(cython.double, 0.2)
_ELSEWHERE_RAD = cython.declare(cython.double, 0.08)
_RESTLESS_SHARE = cython.declare(cython.double, 0.1)
_NOT_WORTH_IT = cython.declare(cython.double, 0.03)
_DOUBT = cython.declare(cython.double, 0.2)  # in views. It doubles at _FAINT_M, as things flicker
_FAINT_M = cython.declare(cython.double, 4.0)


def newness(
    points: DoublesIn2,
    spans: IntsIn2,
    kept: IntsIn,
    view: FloatsIn2,
    olds: FloatsIn3,
    poses: DoublesIn2,
    here_x: cython.double,
    here_y: cython.double,
    here_yaw: cython.double,
    out: Doubles2,
) -> None:
    """Fills the first column of `out`: 0 for a segment that was there or was hidden, and near 1 for
    one in a place that was empty. The other three are scratch. The `poses` of the `olds` are in
    the frame of the pose here."""
    rows: cython.Py_ssize_t = kept.shape[0]
    if not (view.shape[0] == olds.shape[1] == ROWS and view.shape[1] == olds.shape[2] == CELLS):
        raise ValueError("the views have the wrong shape")
    if poses.shape[0] != olds.shape[0] or poses.shape[1] != 3:
        raise ValueError("the poses do not fit the views")
    if out.shape[0] != rows or out.shape[1] != 4 or points.shape[1] != 2 or spans.shape[1] != 2:
        raise ValueError("the buffers do not fit the segments")
    for row in range(rows):
        own: cython.Py_ssize_t = kept[row]
        if not (0 <= own < spans.shape[0] and 0 <= spans[own, 0] < spans[own, 1] <= len(points)):
            raise ValueError("no such segment")
        out[row, 0] = out[row, 1] = 0
    for k in range(olds.shape[0]):
        c, s = cos(poses[k, 2]), sin(poses[k, 2])
        dx, dy, yaw = here_x - poses[k, 0], here_y - poses[k, 1], here_yaw - poses[k, 2]
        gone, shift_x, shift_y = sqrt(dx * dx + dy * dy), c * dx + s * dy, c * dy - s * dx
        far, turned = gone / _ELSEWHERE_M, yaw / _ELSEWHERE_RAD
        trust: cython.double = 1 / (1 + far * far + turned * turned)
        if trust < _NOT_WORTH_IT:
            continue
        c, s = cos(yaw), sin(yaw)
        old = cython.address(olds[k, 0, 0])
        restless: cython.double = 0
        for row in range(rows):
            first: cython.Py_ssize_t = spans[kept[row], 0]
            count: cython.Py_ssize_t = spans[kept[row], 1] - first
            out[row, 2] = out[row, 3] = 0
            for probe in range(3):
                point: cython.Py_ssize_t = first + (2 * probe + 1) * count // 6
                x, y = points[point, 0], points[point, 1]
                cell: cython.int = cell_of(x, y)
                was: cython.int = 1  # on the same beam, as a part of the robot is
                if not fabs(old[cell] - view[0, cell]) < _RIDING_M:
                    was = _was(old, shift_x + c * x - s * y, shift_y + s * x + c * y, gone, yaw)
                out[row, 2] += (was < 0) / 3.0
                out[row, 3] += (was > 0) / 3.0
            restless += out[row, 2]
        restless /= (rows + 5) * _RESTLESS_SHARE
        trust /= 1 + restless * restless
        for row in range(rows):
            out[row, 0] += trust * out[row, 2]
            out[row, 1] += trust * out[row, 3]
    for row in range(rows):
        x, y = points[spans[kept[row], 0], 0] / _FAINT_M, points[spans[kept[row], 0], 1] / _FAINT_M
        out[row, 0] /= out[row, 0] + out[row, 1] + _DOUBT * (1 + x * x + y * y)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _was(
    old: cython.p_const_float,
    x: cython.double,
    y: cython.double,
    gone: cython.double,
    yaw: cython.double,
) -> cython.int:
    """1 if something was at this place of the old view, -1 if it was empty, and 0 if unseen."""
    away = sqrt(x * x + y * y)
    slack = _DRIFT * (gone + fabs(yaw) * away)
    cells: cython.double = (_ASIDE_M + slack) / away * (CELLS / (2 * M_PI))
    aside: cython.int = cython.cast(cython.int, cells if cells < 20 else 20) + 1
    cell: cython.int = cell_of(x, y) - aside
    cell = cell + CELLS if cell < 0 else cell
    nearest: cython.double = INFINITY
    for _ in range(2 * aside + 1):
        seen: cython.double = old[cell]
        if fabs(seen - away) < _SAME_M + slack:
            return 1
        nearest = min(nearest, seen)
        cell = cell + 1 if cell + 1 < CELLS else 0
    return -1 if nearest > away else 0

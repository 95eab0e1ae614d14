"""How the scanner has moved between two views, from their flat surfaces (point-to-line ICP)."""

import cython
from cython.cimports.libc.math import INFINITY, M_PI, cos, fabs, fabsf, sin, sqrt
from cython.cimports.passerby.laser.kernels.arrays import FloatsIn2
from cython.cimports.passerby.laser.kernels.cells import (
    CELLS,
    NORMAL_X,
    NORMAL_Y,
    RANGE,
    ROWS,
    X,
    Y,
)
from cython.cimports.passerby.laser.kernels.views import cell_of

_FIRST_SLACK_M = cython.declare(cython.double, 0.25)
_LAST_SLACK_M = cython.declare(cython.double, 0.04)
_AGREEING_SHARE = cython.declare(cython.double, 0.6)  # of the flat cells
_LEAST_GRIP = cython.declare(cython.double, 1.0)  # cells that face the weakest direction


def align(
    view: FloatsIn2, old: FloatsIn2, x: cython.double, y: cython.double, yaw: cython.double
) -> tuple[float, float, float] | None:
    """From a guess at the pose of `view` in `old`, to the answer. None if the views are of two
    places, or if a way to move is not held by any surface, as along a bare corridor."""
    if not (view.shape[0] == old.shape[0] == ROWS and view.shape[1] == old.shape[1] == CELLS):
        raise ValueError("the views have the wrong shape")
    now, then = cython.address(view[0, 0]), cython.address(old[0, 0])
    pose = cython.declare(cython.double[3], [x, y, yaw])
    sums = cython.declare(cython.double[14])
    pose[2] += _best_swing(now, then, pose) * 2 * M_PI / CELLS
    slack = _FIRST_SLACK_M
    while True:
        _gather(now, then, pose, max(slack, _LAST_SLACK_M), sums)
        _step(sums, pose)
        if slack <= _LAST_SLACK_M:
            break
        slack /= 2
    xx, xy, yy = sums[9], sums[10], sums[11]
    weakest: cython.double = (xx + yy - sqrt((xx - yy) * (xx - yy) + 4 * xy * xy)) / 2
    if not (sums[12] > _AGREEING_SHARE * sums[13] and weakest > _LEAST_GRIP):
        return None
    return pose[0], pose[1], pose[2]


@cython.cfunc
@cython.exceptval(check=False)
def _best_swing(
    view: cython.p_const_float, old: cython.p_const_float, pose: cython.p_double
) -> cython.int:
    """A robot starts to turn too suddenly for ICP to follow."""
    c, s = cos(pose[2]), sin(pose[2])
    agreement = cython.declare(cython.float[48])  # a swing each, and the guess is the middle one
    wrapped = cython.declare(cython.float[768])
    swing: cython.int
    cell: cython.int
    for swing in range(48):
        agreement[swing], wrapped[CELLS + swing] = 0, old[swing]
    for cell in range(CELLS):
        wrapped[cell] = old[cell]
    near: cython.float = 0.2
    for cell in range(0, CELLS, 8):
        own = view + cell
        if 0 < own[RANGE] < INFINITY:
            x, y = pose[0] + c * own[X] - s * own[Y], pose[1] + s * own[X] + c * own[Y]
            away: cython.float = sqrt(x * x + y * y)
            others: cython.p_float = wrapped + (cell_of(x, y) + CELLS - 24) % CELLS
            for swing in range(48):
                closeness: cython.float = near - fabsf(others[swing] - away)
                agreement[swing] += closeness if closeness > 0 else 0
    best: cython.int = 24
    for swing in range(48):
        best = swing if agreement[swing] > agreement[best] else best
    return best - 24


@cython.cfunc
@cython.exceptval(check=False)
def _gather(
    view: cython.p_const_float,
    old: cython.p_const_float,
    pose: cython.p_double,
    slack: cython.double,
    sums: cython.p_double,
) -> cython.void:
    """The normal equations' six and three sums, three of the grip, the cells that agree and
    those compared. The grip multiplies one view's normal by the other's, so that noise holds
    nothing."""
    c, s = cos(pose[2]), sin(pose[2])
    for k in range(14):
        sums[k] = 0
    stride: cython.int = 2 if slack <= 2 * _LAST_SLACK_M else 6  # a rough round needs few
    for k in range(CELLS // stride):
        own = view + k * stride
        if own[NORMAL_X] == 0 and own[NORMAL_Y] == 0:
            continue
        turned_x, turned_y = c * own[X] - s * own[Y], s * own[X] + c * own[Y]
        x, y = pose[0] + turned_x, pose[1] + turned_y
        other = old + (cell_of(x, y) & ~1)
        nx: cython.double = other[NORMAL_X]
        ny: cython.double = other[NORMAL_Y]
        if nx == 0 and ny == 0:
            continue
        sums[13] += 1
        mx, my = c * own[NORMAL_X] - s * own[NORMAL_Y], s * own[NORMAL_X] + c * own[NORMAL_Y]
        dx, dy = x - other[X], y - other[Y]
        if mx * nx + my * ny < 0.8 or dx * dx + dy * dy > 16 * slack * slack + 0.04:
            continue
        miss, lever = dx * nx + dy * ny, ny * turned_x - nx * turned_y
        weight = slack * slack / (slack * slack + miss * miss)
        weight *= weight
        wx, wy, wl = weight * nx, weight * ny, weight * lever
        sums[0], sums[1], sums[2] = sums[0] + wx * nx, sums[1] + wx * ny, sums[2] + wx * lever
        sums[3], sums[4], sums[5] = sums[3] + wy * ny, sums[4] + wy * lever, sums[5] + wl * lever
        sums[6], sums[7], sums[8] = sums[6] + wx * miss, sums[7] + wy * miss, sums[8] + wl * miss
        sums[9] += wx * mx
        sums[10] += (wx * my + wy * mx) / 2
        sums[11] += wy * my
        sums[12] += fabs(miss) < 1.5 * slack


@cython.cfunc
@cython.exceptval(check=False)
def _step(sums: cython.p_double, pose: cython.p_double) -> cython.void:
    """By elimination, damped so that a direction that nothing holds keeps its guess."""
    turn: cython.double = sums[5] + 0.5
    ax, ay = sums[2] / turn, sums[4] / turn
    xx, xy, yy = sums[0] + 0.5 - ax * sums[2], sums[1] - ax * sums[4], sums[3] + 0.5 - ay * sums[4]
    gx, gy = sums[6] - ax * sums[8], sums[7] - ay * sums[8]
    determinant = xx * yy - xy * xy
    x, y = (yy * gx - xy * gy) / determinant, (xx * gy - xy * gx) / determinant
    pose[0] -= x
    pose[1] -= y
    pose[2] -= sums[8] / turn - ax * x - ay * y

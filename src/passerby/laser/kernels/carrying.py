"""Carries what is known of each segment over from the scan before."""

import cython
from cython.cimports.libc.math import cos, exp, log, sin
from cython.cimports.passerby.laser.kernels.arrays import Doubles2, DoublesIn2, Floats2, IntsIn

_STILL_M = cython.declare(cython.double, 0.2)
_SWING_M_S = cython.declare(cython.double, 2.5)  # a walker's leg
_STARTING_S = cython.declare(cython.double, 0.3)  # so that one flicker is not movement
_STOPPING_S = cython.declare(cython.double, 2.0)
_LEAST_CHANCE = cython.declare(cython.double, 1e-12)


def carry(
    outlines: DoublesIn2,
    kept: IntsIn,
    here_x: cython.double,
    here_y: cython.double,
    here_yaw: cython.double,
    before: DoublesIn2,
    pause: cython.double,
    steadying: cython.double,
    moving_log_odds: cython.double,
    known: Doubles2,
    answers: Floats2,
) -> None:
    """A row of `before`, and of `known` afterwards, is how surely a segment moves, its steadied
    log-odds, and its x and y in the frame of the pose here. `known` comes with each one's newness
    in the first column. The chances of nobody and of a person in `answers` are revised."""
    rows: cython.Py_ssize_t = kept.shape[0]
    if known.shape[0] != rows or answers.shape[0] != rows or answers.shape[1] < 2:
        raise ValueError("the answers do not fit the segments")
    if known.shape[1] != 4 or before.shape[1] != 4 or outlines.shape[1] < 2:
        raise ValueError("the buffers have the wrong shape")
    c, s, reach = cos(here_yaw), sin(here_yaw), _STILL_M + _SWING_M_S * pause
    steady, starting = exp(-pause / steadying), exp(-pause / _STARTING_S)
    stopping = exp(-pause / _STOPPING_S)
    for row in range(rows):
        if not 0 <= kept[row] < outlines.shape[0]:
            raise ValueError("no such segment")
        x = here_x + c * outlines[kept[row], 0] - s * outlines[kept[row], 1]
        y = here_y + s * outlines[kept[row], 0] + c * outlines[kept[row], 1]
        odds = log((answers[row, 1] + _LEAST_CHANCE) / (answers[row, 0] + _LEAST_CHANCE))
        nearest, earlier = _STILL_M * _STILL_M, odds
        moving: cython.double = 0
        for other in range(before.shape[0]):
            dx, dy = before[other, 2] - x, before[other, 3] - y
            gap = dx * dx + dy * dy
            if gap < reach * reach:
                moving = max(moving, before[other, 0])
                if gap < nearest:
                    nearest, earlier = gap, before[other, 1]
        new = known[row, 0]
        moving = new + (starting if new > moving else stopping) * (moving - new)
        odds += steady * (earlier - odds)
        known[row, 0], known[row, 1], known[row, 2], known[row, 3] = moving, odds, x, y
        if before.shape[0]:
            ratio = exp(odds + moving_log_odds * moving)
            answers[row, 0], answers[row, 1] = 1 / (1 + ratio), ratio / (1 + ratio)

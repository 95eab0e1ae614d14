"""Joins legs into people."""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.passerby.laser.kernels.arrays import Doubles2, FloatsIn2, PlacesIn


def vote(centres: PlacesIn, answers: FloatsIn2, legs: Doubles2) -> None:
    """Where each segment says that its person is, and how surely. An answer is the chance of nobody
    and of a person. A net adds the way to their middle, along and across the line of sight."""
    if answers.shape[0] != centres.shape[0] or legs.shape[0] != centres.shape[0]:
        raise ValueError("the answers do not fit the segments")
    if answers.shape[1] < 2 or legs.shape[1] != 3:
        raise ValueError("the buffers have the wrong shape")
    for row in range(centres.shape[0]):
        x, y = centres[row].real, centres[row].imag
        along = across = 0.0
        if answers.shape[1] >= 4:
            away = max(sqrt(x * x + y * y), 1e-9)
            along, across = answers[row, 2] / away, answers[row, 3] / away
        legs[row, 0], legs[row, 1] = x + along * x - across * y, y + along * y + across * x
        legs[row, 2] = answers[row, 1]


def pair(legs: Doubles2, stride: cython.double, body: cython.double, floor: cython.double) -> int:
    """`legs` holds x, y and score, surest first. Each takes the nearest one within a `stride` that
    is at least half as sure, and then whatever else is within `body` of the two. The people who
    score `floor` or more replace the first rows, and their number is returned."""
    if legs.shape[1] != 3:
        raise ValueError("a leg needs x, y and a score")
    people: cython.Py_ssize_t = 0
    x: cython.double
    y: cython.double
    for leg in range(legs.shape[0]):
        x, y, score = legs[leg, 0], legs[leg, 1], legs[leg, 2]
        if not score >= max(floor, 0):
            continue
        partner, nearest = leg, stride * stride
        for other in range(leg + 1, legs.shape[0]):
            dx, dy = legs[other, 0] - x, legs[other, 1] - y
            if legs[other, 2] >= score / 2 and dx * dx + dy * dy < nearest:
                partner, nearest = other, dx * dx + dy * dy
        x, y = (x + legs[partner, 0]) / 2, (y + legs[partner, 1]) / 2
        legs[partner, 2] = -1  # taken
        for other in range(leg + 1, legs.shape[0]):
            dx, dy = legs[other, 0] - x, legs[other, 1] - y
            if dx * dx + dy * dy < body * body:
                legs[other, 2] = -1
        legs[people, 0], legs[people, 1], legs[people, 2] = x, y, score
        people += 1
    return int(people)

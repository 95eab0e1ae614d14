"""A scan's segments: runs of beams that hit one thing."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from passerby.laser.kernels.jumps import cut, sift
from passerby.laser.settings import SegmentSettings
from passerby.sensors.laser import Turn, whole_turn
from passerby.sensors.readings import Scan


class Segments(NamedTuple):
    """Points and outlines have their x along the turn's first beam. `kept` are the segments that
    pass the size filter, and the others are still their neighbours."""

    turn: Turn
    beams: NDArray[np.intc]  # of each point
    points: NDArray[np.float64]
    spans: NDArray[np.intc]  # each segment's first point, and the one after its last
    outlines: NDArray[np.float64]  # each segment's centroid and width
    kept: NDArray[np.intc]
    centres: NDArray[np.complex128]  # of those, as x + iy in the laser's frame
    min_points: int


def segment(scan: Scan, settings: SegmentSettings) -> Segments:
    turn = whole_turn(scan)
    size = len(turn.ranges)
    beams, spans = np.empty(size, np.intc), np.empty((size, 2), np.intc)
    points, outlines = np.empty((size, 2)), np.empty((size, 3))
    returns, count = cut(
        turn.ranges,
        directions(size, turn.step),
        turn.step,
        settings.jump_m,
        beams,
        points,
        spans,
        outlines,
    )
    spans, outlines = spans[:count], outlines[:count]
    kept, centres = np.empty(count, np.intc), np.empty(count, complex)
    fewest = settings.min_points
    count = sift(spans, outlines, fewest, settings.max_width_m, turn.first_angle, kept, centres)
    beams, points = beams[:returns], points[:returns]
    return Segments(turn, beams, points, spans, outlines, kept[:count], centres[:count], fewest)


@lru_cache(maxsize=16)
def directions(beams: int, step: float) -> NDArray[np.float64]:
    angles = step * np.arange(beams)
    return np.column_stack([np.cos(angles), np.sin(angles)])

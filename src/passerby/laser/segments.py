"""A scan's segments: runs of beams that hit one thing."""

import cmath
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from passerby.laser.kernels.jumps import cut
from passerby.laser.settings import SegmentSettings
from passerby.sensors.laser import Turn, whole_turn
from passerby.sensors.readings import Scan


@dataclass(frozen=True)
class Segments:
    """Points and outlines have their x along the turn's first beam. `kept` are the segments that
    pass the size filter, and the others are still their neighbours."""

    turn: Turn
    beams: NDArray[np.intc]  # of each point
    points: NDArray[np.float64]
    spans: NDArray[np.intc]  # each segment's first point, and the one after its last
    outlines: NDArray[np.float64]  # each segment's centroid and width
    kept: NDArray[np.intc]
    min_points: int

    def centres(self) -> NDArray[np.complex128]:
        """Of the kept segments, as x + iy in the laser's frame."""
        centres = self.outlines.take(self.kept, axis=0)[:, :2].view(np.complex128)[:, 0]
        return centres * cmath.rect(1, self.turn.first_angle)


def segment(scan: Scan, settings: SegmentSettings) -> Segments:
    turn = whole_turn(scan)
    size = len(turn.ranges)
    beams, spans = np.empty(size, np.intc), np.empty((size, 2), np.intc)
    points, outlines = np.empty((size, 2)), np.empty((size, 3))
    directions = _directions(size, turn.step)
    returns, count = cut(
        turn.ranges, directions, turn.step, settings.jump_m, beams, points, spans, outlines
    )
    spans, outlines = spans[:count], outlines[:count]
    fits = spans[:, 1] - spans[:, 0] >= settings.min_points
    (kept,) = (fits & (outlines[:, 2] <= settings.max_width_m)).nonzero()
    beams, points = beams[:returns], points[:returns]
    return Segments(turn, beams, points, spans, outlines, kept.astype(np.intc), settings.min_points)


@lru_cache(maxsize=16)
def _directions(beams: int, step: float) -> NDArray[np.float64]:
    angles = step * np.arange(beams)
    return np.column_stack([np.cos(angles), np.sin(angles)])

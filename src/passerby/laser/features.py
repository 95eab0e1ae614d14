"""A row of numbers for each segment."""

import numpy as np
from numpy.typing import NDArray

from passerby.laser.history import LONGEST_PAUSE_S
from passerby.laser.kernels import shapes, surroundings
from passerby.laser.segments import Segments
from passerby.laser.settings import FeatureSettings
from passerby.sensors.laser import whole_turn
from passerby.sensors.readings import Scan

_SHAPE = len(shapes.NAMES)
_FASTEST_M_S = 10.0


def describe(
    segments: Segments, settings: FeatureSettings, speeds: NDArray[np.float32] | None = None
) -> NDArray[np.float32]:
    """The shape's features, then the mean of the beams' `speeds`, then the surroundings."""
    kept, turn = segments.kept, segments.turn
    cells = sum(window.cells for window in settings.windows)
    width = _SHAPE + settings.speed + 4 * settings.neighbours + (cells + 2 if cells else 0)
    features = np.zeros((len(kept), width), np.float32)
    scratch = np.empty((4, len(segments.points)))
    shapes.describe(segments.points, segments.spans, kept, segments.min_points, scratch, features)
    if settings.speed and speeds is not None and len(kept):
        sums = np.add.reduceat(speeds[segments.beams], segments.spans[:, 0])
        features[:, _SHAPE] = sums[kept] / features[:, 0]
    column = _SHAPE + settings.speed
    surroundings.neighbours(segments.outlines, kept, settings.neighbours, features, column)
    if cells:
        column += 4 * settings.neighbours
        sizes = np.array([(w.cells, w.width_m, w.depth_m) for w in settings.windows], float)
        minima = np.empty((len(turn.ranges).bit_length(), 2 * len(turn.ranges)), np.float32)
        where = turn.ranges, turn.step, segments.outlines, kept
        surroundings.windows(*where, sizes, minima, features, column)
    return features


def beam_speeds(scan: Scan, before: Scan | None) -> NDArray[np.float32] | None:
    """How fast each beam's range changes, if the scan before can tell. It takes the robot to
    stand still."""
    if before is None or scan.stamp is None or before.stamp is None:
        return None
    new, old = whole_turn(scan).ranges, whole_turn(before).ranges
    if len(new) != len(old) or not 0 < (pause := scan.stamp - before.stamp) <= LONGEST_PAUSE_S:
        return None
    return np.asarray(np.minimum(np.nan_to_num(np.abs(new - old)) / pause, _FASTEST_M_S))

"""An ideal scan, as a real scanner among people would give it."""

import math

import numpy as np
from numpy.typing import NDArray

from passerby.places.labeller import fill_gaps
from passerby.places.settings import BEAMS

_REACHES_M = (3.5, 5.6, 8, 12, 12, 16, 25, 30)
_MOST_LEGS = 8


def with_flaws(ranges: NDArray[np.float32], random: np.random.Generator) -> NDArray[np.float32]:
    """Each row gets a scanner of its own: its reach, its noise, dropouts and a blind sector."""
    count = len(ranges)

    def each(low: float, high: float) -> NDArray[np.float32]:
        return random.uniform(low, high, (count, 1)).astype(np.float32)

    def sector(half_width: NDArray[np.floating]) -> NDArray[np.bool_]:
        first = random.integers(BEAMS, size=(count, 1), dtype=np.int16)
        beams = (np.arange(BEAMS, dtype=np.int16) - first) % np.int16(BEAMS)
        return np.asarray(beams < half_width / math.pi * BEAMS)

    legs = each(-_MOST_LEGS, _MOST_LEGS)
    for leg in range(_MOST_LEGS):
        distance = each(0.5, 5)
        hidden = sector(each(0.05, 0.12) / distance * (leg < legs))
        ranges = np.where(hidden, np.minimum(ranges, distance), ranges)
    noise = random.standard_normal(ranges.shape, np.float32)
    ranges = np.maximum(ranges + noise * (each(0, 0.02) + each(0, 0.01) * ranges), 0.02)
    lost = ranges > random.choice(_REACHES_M, (count, 1))
    lost |= random.random(ranges.shape, np.float32) < each(-0.1, 0.2)
    lost |= sector(each(-0.3, 0.3))
    lost[lost.all(axis=1)] = False
    return fill_gaps(np.where(lost, np.float32(math.nan), ranges))

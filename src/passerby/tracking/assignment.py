"""Which sighting is whose. Costs are negative log-likelihoods, and a pair must cost under 0."""

from collections.abc import Sequence

import lap
import numpy as np
from numpy.typing import NDArray

from passerby.tracking.sightings import Sighting
from passerby.tracking.trail import Trail

_FOLLOW_BONUS = 4.5
_RECOGNISE_BONUS = 5.0
_TAIL = 6.0  # of a Student's t, since people swerve and detections slip
_SWAY_M2 = 0.005
_LOST, _LOST_S = 2.0, 0.3
_UNREPORTED = 1.8
_PEAK = 0.2
_DOUBT = 0.1
_STATURE, _STATURE_PER_M = 1.5, 0.8
_HEIGHT_CHANGE = 0.45


def follow(trails: Sequence[Trail], sightings: Sequence[Sighting]) -> dict[int, int]:
    """The index of the sighting of each trail that has one."""
    if not trails or not sightings:
        return {}
    rows = [(t.unseen_s, t.looks.height, not t.id, t.belief.peak) for t in trails]
    unseen_s, old_height, unreported, peak = np.array(rows).T[:, :, None]
    found = [
        (place.real, place.imag, variance, person.height, person.posture == "standing", doubt)
        for person, place, variance, doubt, *_ in sightings
    ]
    *seen, doubt = np.array(found).T
    lost = 1 - np.exp(-unseen_s / _LOST_S)
    cost = _unlikeness(_features(trails)[:, :, None], seen)
    cost += _UNREPORTED * unreported - _PEAK * peak + _LOST * lost - _FOLLOW_BONUS
    cost += _DOUBT * doubt * (1 + lost)
    cost += _HEIGHT_CHANGE * np.abs(old_height - seen[3]) / (0.2 + unseen_s)
    return _pairs(cost)


def recognise(newcomers: Sequence[Trail], lost: Sequence[Trail]) -> dict[int, int]:
    """The index of the lost person who each newcomer is, if any."""
    if not newcomers or not lost:
        return {}
    cost = _unlikeness(_features(lost)[:, None, :], list(_features(newcomers)[:, :, None]))
    # Two who were seen at the same time are not one person.
    apart = np.array([[new.age_s < old.unseen_s + 0.15 for old in lost] for new in newcomers])
    return _pairs(np.where(apart, cost - _RECOGNISE_BONUS, 1.0))


def _features(trails: Sequence[Trail]) -> NDArray[np.float64]:
    rows = [
        (m.place.real, m.place.imag, m.variance, looks.stature, looks.stature_weight > 0)
        for m, looks in ((trail.motion, trail.looks) for trail in trails)
    ]
    return np.array(rows).T


def _unlikeness(
    old: NDArray[np.float64], new: Sequence[NDArray[np.float64]]
) -> NDArray[np.float64]:
    """Each side is x, y, their variance, the stature, and whether that is known."""
    variance = old[2] + new[2] + _SWAY_M2
    squares = ((old[0] - new[0]) ** 2 + (old[1] - new[1]) ** 2) / variance
    cost: NDArray[np.float64] = np.log(variance) + (_TAIL + 1) * np.log1p(squares / (2 * _TAIL))
    taller = (old[3] - new[3]) ** 2 / (_STATURE_PER_M**2 * np.maximum(new[2], 0.0025))
    return cost + old[4] * new[4] * _STATURE * (np.log1p(np.minimum(taller, 20)) - 0.7)


def _pairs(cost: NDArray[np.float64]) -> dict[int, int]:
    # With every refused pair at 0, the best full assignment holds the best partial one.
    _, columns, _ = lap.lapjv(np.minimum(cost, 0), extend_cost=True)
    pairs = enumerate(columns.tolist())
    return {row: column for row, column in pairs if column >= 0 and cost[row, column] < 0}

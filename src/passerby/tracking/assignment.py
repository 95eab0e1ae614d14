"""Which sighting is whose. Costs are negative log-likelihoods, and a pair must cost under 0."""

from collections.abc import Sequence

import lap
import numpy as np
from numpy.typing import NDArray

from passerby.tracking.looks import stature_weight
from passerby.tracking.sightings import Sighting
from passerby.tracking.trail import Trail

Table = NDArray[np.float64]

# What it would cost to take the sighting, or the newcomer, for somebody else.
_ANOTHER_SIGHTING = 3.0
_ANOTHER_PERSON = 5.0
# Who gives way: the unseen to the seen, and a mere hint to a person who has been believed.
_UNSEEN, _UNSEEN_S = 2.0, 0.3
_UNREPORTED = 2.6
_BELIEVED = 0.25
_DOUBT = 0.1
_HEIGHT_CHANGE = 0.3

_TAIL = 15.0  # of a Student's t, since people swerve and detections slip
_SWAY_M2 = 0.005
_STATURE = 1.8
_OWN_STATURE_M2, _ANY_STATURE_M2, _STATURE_NOISE = 0.04**2, 0.12**2, 0.7
_ONE_STOOD = 1.4
_OVERLAP_S = 0.15


def follow(trails: Sequence[Trail], sightings: Sequence[Sighting]) -> dict[int, int]:
    """The index of the sighting of each trail that has one."""
    if not trails or not sightings:
        return {}
    rows = [(t.unseen_s, t.looks.height, not t.id, t.belief.peak) for t in trails]
    unseen_s, old_height, unreported, peak = np.array(rows).T[:, :, None]
    columns = [
        (s.place.real, s.place.imag, s.variance, s.person.height, stature_weight(s), s.doubt)
        for s in sightings
    ]
    seen = np.array(columns).T
    height, doubt, unseen = seen[3], seen[5], 1 - np.exp(-unseen_s / _UNSEEN_S)
    cost = _unlikeness(_features(trails)[:, :, None], seen)
    cost += _UNREPORTED * unreported - _BELIEVED * peak + _UNSEEN * unseen - _ANOTHER_SIGHTING
    cost += _DOUBT * (1 + unseen) * doubt
    growth = np.abs(old_height - height) * (old_height * height > 0)
    cost += _HEIGHT_CHANGE / (0.2 + unseen_s) * growth
    return _pairs(cost)


def recognise(newcomers: Sequence[Trail], lost: Sequence[Trail]) -> dict[int, int]:
    """The index of the lost person who each newcomer is, if any."""
    if not newcomers or not lost:
        return {}
    cost = _unlikeness(_features(lost), _features(newcomers)[:, :, None]) - _ANOTHER_PERSON
    # Two who were seen at the same time are not one person.
    apart = [[new.age_s < old.unseen_s + _OVERLAP_S for old in lost] for new in newcomers]
    return _pairs(np.where(apart, cost, 0))


def _features(trails: Sequence[Trail]) -> Table:
    rows = [
        (motion.place.real, motion.place.imag, motion.variance, looks.stature, looks.stature_weight)
        for motion, looks in ((trail.motion, trail.looks) for trail in trails)
    ]
    return np.array(rows).T


def _unlikeness(old: Table, new: Table) -> Table:
    """Each side is x, y, their variance, the stature, and the stature's weight."""
    variance = old[2] + _SWAY_M2 + new[2]
    squares = ((old[0] - new[0]) ** 2 + (old[1] - new[1]) ** 2) / variance
    cost: Table = np.log(variance) + (_TAIL + 1) * np.log1p(squares / (2 * _TAIL))
    spread = _OWN_STATURE_M2 + _STATURE_NOISE / (old[4] + 1) + _STATURE_NOISE / (new[4] + 1)
    stature = 2 * np.log1p((old[3] - new[3]) ** 2 / (3 * spread))
    stature += np.log(spread / _ANY_STATURE_M2) / 2
    stood, stands = old[4] > 0, new[4] > 0
    measured = old[3] * new[3] > 0  # a laser gives no height
    cost += measured * np.where(stood & stands, _STATURE * stature, _ONE_STOOD * (stood | stands))
    return cost


def _pairs(cost: Table) -> dict[int, int]:
    # With every refused pair at 0, the best full assignment holds the best partial one.
    _, columns, _ = lap.lapjv(np.minimum(cost, 0), extend_cost=True)
    pairs = enumerate(columns.tolist())
    return {row: column for row, column in pairs if column >= 0 and cost[row, column] < 0}

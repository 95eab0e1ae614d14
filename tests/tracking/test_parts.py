"""The filter and the assignment, against plain references."""

from itertools import permutations

import numpy as np
import pytest

from passerby.tracking import motion
from passerby.tracking.assignment import _pairs
from passerby.tracking.ego import Move


def test_the_filter_is_the_textbook_kalman_filter():
    rng, filtered = np.random.default_rng(0), motion.Motion(1 + 2j, 0.01)
    state, covariance = np.array([1 + 2j, 0]), np.diag([0.01, motion._FIRST_SPEED_VARIANCE])
    for step, noise, x, y in rng.uniform(0.01, 0.2, (30, 4)):
        advance = np.array([[1, step], [0, 1]])
        shake = motion._AGILITY * np.array([[step**3 / 3, step**2 / 2], [step**2 / 2, step]])
        state, covariance = advance @ state, advance @ covariance @ advance.T + shake
        gain = covariance[:, 0] / (covariance[0, 0] + noise)
        state = state + gain * (complex(x, y) - state[0])
        covariance -= np.outer(gain, covariance[0])
        filtered.predict(step, Move(0j, 1, known=True), unseen=False)
        filtered.correct(complex(x, y), noise)
        assert (filtered.place, filtered.velocity) == pytest.approx(tuple(state))
        assert filtered.variance == pytest.approx(covariance[0, 0])


@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (5, 2), (4, 4)])
def test_the_pairs_are_the_cheapest_of_all(shape):
    for cost in np.random.default_rng(0).normal(size=(30, *shape)):
        wide = np.minimum(cost if shape[0] <= shape[1] else cost.T, 0)
        choices = permutations(range(wide.shape[1]), len(wide))
        cheapest = min(wide[range(len(wide)), columns].sum() for columns in choices)
        assert sum(cost[pair] for pair in _pairs(cost).items()) == pytest.approx(cheapest)

import numpy as np
import pytest
from rooms import CAMERA, FURNITURE, render

from passerby.labelling.duplicates import Duplicates
from passerby.sensors.camera import Mount

MOUNT, HALL = Mount(1.2, 5), ((-1, -4, 0), (30, 4, 3))  # its far end gives no reading


def view(people, seed, noise=0.004):
    bodies = [((x, y, 0), (x + 0.25, y + 0.45, 1.7)) for x, y in people]
    depth = render(MOUNT, [*FURNITURE[:5], *bodies], HALL, noise, seed)
    return depth * (np.random.default_rng(seed).random(depth.shape) > 0.05)


def kept(depths):
    duplicates, numbers = Duplicates(CAMERA), []
    for number, depth in enumerate(depths):
        if depth not in duplicates:
            duplicates.keep(depth)
            numbers.append(number)
    return numbers


@pytest.mark.parametrize("noise", [0, 0.004, 0.02])
def test_noise_and_dropouts_are_no_change(noise):
    assert kept(view([(4, -1)], seed, noise) for seed in range(4)) == [0]


@pytest.mark.parametrize("x", [0.8, 3, 6, 9.5])
def test_someone_who_comes_steps_or_goes_is_a_change_at_any_range(x):
    scenes = [], [(x, -0.5)], [(x, -0.8)], []
    assert kept(view(people, seed) for seed, people in enumerate(scenes)) == [0, 1, 2, 3]


def test_slow_motion_adds_up():
    assert 3 <= len(kept(view([(5, -0.5 - 0.03 * k)], k) for k in range(16))) <= 8

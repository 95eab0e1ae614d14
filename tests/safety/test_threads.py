import math
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from support import example

from passerby import Laser, Perceiver, Person, PlaceLabeller, Tracker


@pytest.fixture
def pool():
    """Its threads change over far more often than usual."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(usual)


def test_threads_may_share_a_tracker(pool):
    """With no stamps and the same people, every order of the calls must give the same."""
    frames = [[Person.from_legs(k, 0, 0.99) for k in range(20)]] * 60
    assert list(pool.map(Tracker(), frames)) == list(map(Tracker(), frames))


def test_threads_may_share_a_perceiver(pool):
    """Even one whose camera changes with each frame."""
    cameras = [replace(example().camera, fx=example().camera.fx + k) for k in range(4)]
    frames = [replace(f, camera=c) for f, c in zip(example(), cameras, strict=True)] * 2
    shared, alone = pool.map(Perceiver(), frames), map(Perceiver(), frames)
    assert [each.people for each in shared] == [each.people for each in alone]


def test_threads_may_share_a_place_labeller(pool):
    label = PlaceLabeller(Laser(0, math.tau / 360))
    scans = np.random.default_rng(0).uniform(1, 5, (40, 360))
    assert list(pool.map(label, scans)) == list(map(label, scans))

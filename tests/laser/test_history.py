"""What the scans before add: more of whoever walks, and nothing of what only seems to move."""

import cmath
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from laser.drawn import drawn, legs

from passerby import Laser, LaserDetector, Scan
from passerby.laser.kernels import views
from passerby.laser.kernels.alignment import align
from passerby.laser.segments import directions
from passerby.simulation.laser.sequence import simulate_sequence
from passerby.training.matching import match

STEP_S = 0.1
POST = 2.5 + 1j, 0.06  # of a leg's size
THRESHOLD = LaserDetector().min_score


def stream(circles, pose=lambda t: (0j, 0), steps=25, **options):
    """`circles` and the robot's `pose` are functions of the time."""
    for k in range(steps):
        at, yaw = pose(k * STEP_S)
        scan = drawn(circles(k * STEP_S), seed=k, at=at, yaw=yaw, **options)
        yield replace(scan, number=k, stamp=1 + k * STEP_S)


def best_scores(scans):
    """Of the surest person in each scan: with the scans before, and without."""
    detect, scans = LaserDetector(min_score=0), list(scans)
    alone = [detect(replace(scan, stamp=None)) for scan in scans]
    return np.array([[p[0].score if p else 0 for p in way] for way in (map(detect, scans), alone)])


def one_leg(t):
    return [(POST[0] - 1j * t, POST[1])]


def driving(t):
    return -2 + 0.8 * t * cmath.rect(1, -0.3), 0.6 * math.sin(1.5 * t)


def view_of(scan):
    view = np.empty(views.SHAPE, np.float32)
    views.lay_out(scan.ranges, directions(len(scan.ranges), scan.angle_step), view)
    return view


@given(
    st.floats(-0.2, 0.2),
    st.floats(-0.2, 0.2),
    st.floats(-0.18, 0.18),
    st.sampled_from([360, 720, 1081, 3200]),
)
def test_the_scanners_own_motion_is_found(x, y, yaw, beams):
    old = drawn(legs(2, 1), beams, first=0)
    new = drawn(legs(2.3, 0.8), beams, first=0, seed=1, at=complex(x, y), yaw=yaw)
    assert align(view_of(new), view_of(old), 0, 0, 0) == pytest.approx((x, y, yaw), abs=0.01)


def test_one_leg_that_walks_is_found():
    ours, alone = best_scores(stream(one_leg))
    assert np.mean(alone >= THRESHOLD) < 0.2
    assert (ours[10:] >= THRESHOLD).all()


def test_it_gains_also_while_the_robot_drives_and_turns():
    ours, alone = best_scores(stream(one_leg, driving))[:, 10:]
    assert np.median(ours / (1 - ours)) > 2 * np.median(alone / (1 - alone))


@pytest.mark.parametrize("pose", [lambda t: (0j, 0), driving])
@pytest.mark.parametrize("sweep", [2 * np.pi, np.pi])
def test_a_post_gains_nothing(pose, sweep):
    ours, alone = best_scores(stream(lambda t: [POST], pose, sweep=sweep, first=-sweep / 2))
    assert (ours <= np.maximum.accumulate(alone) + 0.01).all()


def test_a_part_of_the_robot_gains_nothing():
    def part(t):
        at, yaw = driving(t)
        return [(at + cmath.rect(0.55, yaw + 2), 0.06)]

    ours, alone = best_scores(stream(part, driving))
    assert ours.max() <= alone.max() + 0.01


def test_a_bare_corridor_does_not_hide_the_robots_motion():
    """Its walls look the same from everywhere, so the robot could be taken to stand."""
    scans = stream(lambda t: [(3 + 0.4j, 0.06)], lambda t: (0.8 * t + 0j, 0), room=(2000, 1))
    ours, alone = best_scores(scans)
    assert ours.max() <= alone.max() + 0.01


def test_somebody_who_stands_still_is_found_all_along():
    ours, _ = best_scores(stream(lambda t: legs(2, 1), steps=60))
    assert (ours >= THRESHOLD).all()


@pytest.mark.parametrize("stamps", [lambda k: 1.0, lambda k: 1.0 + k, lambda k: 99 - k * STEP_S])
def test_scans_that_do_not_follow_each_other_are_taken_alone(stamps):
    scans = stream(one_leg)
    ours, alone = best_scores(replace(scan, stamp=stamps(scan.number)) for scan in scans)
    assert ours.tolist() == alone.tolist()


def test_bare_ranges_take_a_stamp():
    scans = list(stream(one_leg))
    detect = LaserDetector(Laser(scans[0].first_angle, scans[0].angle_step))
    found = [detect(scan.ranges, stamp=scan.stamp) for scan in scans]
    assert found == list(map(LaserDetector(), scans))
    assert found[-1]


def test_more_people_are_found_on_simulated_drives():
    hits, false = np.zeros((2, 2), int)
    drives = [simulate_sequence("test", index) for index in range(12)]
    for drive in drives:
        detect = LaserDetector()
        for scan, labels in drive:
            for way, stamp in enumerate((scan.stamp, None)):
                found, others = match(labels, detect(replace(scan, stamp=stamp)), 0.5)
                hits[way] += len(found)
                false[way] += len(others)
    assert hits[0] > 1.15 * hits[1]
    assert false[0] < 0.1 * sum(map(len, drives))


@pytest.mark.bounds
@settings(max_examples=60)
@given(st.sampled_from([72, 100, 720, 2500]), st.data())
def test_any_stream_gives_scores_from_0_to_1(beams, data):
    """Most of the room stays, or the history would never get past its first step."""
    detect, stamp = LaserDetector(min_score=0), 0.0
    for k in range(8):
        at, yaw = data.draw(st.floats(-0.2, 0.2)), data.draw(st.floats(-0.3, 0.3))
        ranges = drawn([(0.1, 0.06), POST], beams, seed=k, at=at + 0.3j, yaw=yaw).ranges
        odd = data.draw(arrays(np.float32, st.integers(0, 60)))
        ranges[: len(odd)] = odd
        stamp += data.draw(st.sampled_from([0.4, 0.45, 0.1, 1e-12, 0, -0.1]))
        odd_stamp = data.draw(st.sampled_from([0] * 12 + [math.nan, math.inf, 1e300]))
        for person in detect(Scan(k, stamp + odd_stamp, ranges, 0, math.tau / beams)):
            assert 0 <= person.score <= 1
            assert math.isfinite(person.x + person.y)

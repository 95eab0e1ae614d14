import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from bags import START, tf
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from passerby.ros.rigid import from_matrix, to_matrix
from passerby.ros.tf import MAX_FRAMES, TransformBuffer

TURNS = st.tuples(*[st.floats(-180, 180)] * 3)


def rotation(turn):
    return Rotation.from_euler("ZYX", turn, degrees=True)


def buffer_of(static=(), moving=()):
    buffer = TransformBuffer()
    for is_static, messages in ((True, static), (False, moving)):
        for message in messages:
            buffer.add(message.transforms[0], is_static)
    return buffer


def driving(*places):
    return [tf("odom", "base_link", (x, 0, 0), stamp=START + time) for time, x in places]


def x_at(buffer, time):
    return buffer.placement("base_link", START + time).to_odometry[0, 3]


@given(TURNS, TURNS)
def test_lookup_across_branches_agrees_with_scipy(left, right):
    buffer = buffer_of([tf("/root", "a", (1, 2, 3), left), tf("root", "/b", (-1, 0, 2), right)])
    point = np.array([0.3, -0.2, 4])
    expected = rotation(right).inv().apply(rotation(left).apply(point) + np.array([2, 2, 1]))
    transform = buffer.lookup("a", "b", START + 1000)
    np.testing.assert_allclose(transform @ [*point, 1], [*expected, 1], atol=1e-9)
    np.testing.assert_allclose(to_matrix(from_matrix(transform)), transform, atol=1e-9)


@given(TURNS, st.floats(-170, 170), st.floats(0, 1), st.sampled_from([1, -1]))
def test_interpolation_agrees_with_scipy(start, more, share, sign):
    end = rotation(start) * rotation((more, 0, 0))
    first, last = (
        tf("a", "b", (0, 0, 0), start, 1),
        tf("a", "b", (2, 0, 0), sign * end.as_quat(), 2),
    )
    transform = buffer_of(moving=[first, last]).lookup("b", "a", 1 + share)
    expected = Slerp([0, 1], Rotation.concatenate([rotation(start), end]))(share)
    np.testing.assert_allclose(transform[:3, :3], expected.as_matrix(), atol=1e-6)
    assert transform[0, 3] == pytest.approx(2 * share)


def test_odometry_goes_stale_but_a_joint_stays():
    buffer = buffer_of(moving=[*driving((0, 0), (1, 1)), tf("base_link", "head", (0, 0, 1))])
    assert buffer.placement("head", START + 1.2).to_odometry[:3, 3].tolist() == [1, 0, 1]
    assert buffer.placement("head", START + 9).to_odometry is None
    assert buffer.placement("head", START + 9).to_base[2, 3] == 1
    assert buffer.placement("head", None).to_odometry[0, 3] == 1


def test_a_clock_that_jumps_back_or_stands_at_zero():
    assert x_at(buffer_of(moving=driving((0, 50), (9, 60), (0, 1), (1, 2))), 0.5) == 1.5
    assert x_at(buffer_of(moving=driving((-START, 3), (-START, 4))), 0) == 4


@pytest.mark.parametrize(
    ("chains", "base", "has_odometry"),
    [
        (["map odom base_footprint base_link camera"], "base_footprint", True),
        (["odom base_link camera", "base_link base_footprint"], "base_footprint", True),
        (["base_link arm/base_link camera", "base_link odom"], "base_link", True),
        (["map a/odom a/base_link camera", "map b/odom b/base_footprint"], "a/base_link", True),
        (["odom_combined r2_base_footprint camera"], "r2_base_footprint", True),
        (["camera_base_link camera", "odom base_footprint"], "", False),
        (["odom camera"], "", True),
        (["map base_link camera"], "base_link", False),
        (["camera a b camera"], "", False),
    ],
)
def test_the_base_and_odometry_frames(chains, base, has_odometry):
    names = [chain.split() for chain in chains]
    links = [tf(*pair) for chain in names for pair in pairwise(chain)]
    placement = buffer_of(links).placement("camera", START)
    assert placement.base_id == base
    assert (placement.to_base is not None) == bool(base)
    assert (placement.to_odometry is not None) == has_odometry


def test_what_is_not_a_rigid_motion_is_passed_over():
    bad = [tf("a", "b", turn=(0, 0, 0, 0)), tf("a", "b", (np.nan, 0, 0)), tf("b", "b"), tf("", "b")]
    assert buffer_of([tf("a", "b", (1, 0, 0)), *bad]).lookup("b", "a", None)[0, 3] == 1


def test_memory_is_bounded_and_the_robot_is_kept():
    buffer, still = buffer_of([tf("base_link", "camera")]), (0, 0, 0, 1)

    def run(steps):
        for step in steps:
            for parent, child in (("odom", "base_link"), ("camera", f"tag{step}")):
                buffer.add(tf(parent, child, turn=still, stamp=1 + step / 50).transforms[0], False)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    early, late = run(range(2 * MAX_FRAMES)), run(range(2 * MAX_FRAMES, 4 * MAX_FRAMES))
    tracemalloc.stop()
    assert late < 1.1 * early
    assert buffer.placement("camera", None).to_odometry is not None

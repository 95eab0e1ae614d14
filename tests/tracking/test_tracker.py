import cmath
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby import Box, PasserbyError, People, Person, Pose, Tracker

RATE = 30
START = 1.7e9


def person(place, score=0.9995, height=1.75, posture="standing"):
    x, y = complex(place).real, complex(place).imag
    return Person(x, y, height, posture, score, Box((x, y, height / 2), (0.3, 0.5, height), 0.0))


def seen_from(pose, place):
    return (place - complex(pose.x, pose.y)) * cmath.rect(1, -math.radians(pose.yaw_deg))


def run(people_at, seconds, tracker=None, stamp_at=lambda t: START + t, pose_at=lambda t: None):
    tracker = tracker or Tracker()
    times = [frame / RATE for frame in range(round(seconds * RATE))]
    return [tracker(people_at(t), stamp_at(t), pose_at(t)) for t in times]


def ids(frames):
    return {track.id for tracks in frames for track in tracks}


def walker(t):
    return [person(4 + (t - 2) * 1j)]


def driving(t):
    """Round a circle at 0.5 m/s, through the heading's wrap from 180° to -180°."""
    yaw = math.radians(150 + 25 * t)
    place = 10 - 7j - 1j * cmath.rect(0.5 / math.radians(25), yaw)
    return Pose(place.real, place.imag, math.remainder(math.degrees(yaw), 360))


@pytest.mark.parametrize("stamp", [None, 0, START])
def test_a_single_frame_gives_what_the_detector_found(stamp):
    tracks = Tracker(0.8)([person(3, 0.81), person(4j, 0.5), person(5)], stamp)
    assert [(track.x, track.score, track.unseen_s) for track in tracks] == [
        (5, 0.9995, 0),
        (3, 0.81, 0),
    ]
    assert len(ids([tracks])) == 2


def test_a_sure_newcomer_is_reported_at_once_and_a_doubtful_blip_never():
    frames = run(lambda t: [person(3), person(5, 0.85)] if t == 1 else [], 1.2)
    assert [track.x for track in frames[RATE]] == [3]
    assert len(ids(frames)) == 1


@pytest.mark.parametrize(("threshold", "score"), [(0.8, 0.81), (None, 0.81), (None, 0.3)])
def test_whoever_is_detected_steadily_is_reported_within_half_a_second(threshold, score):
    frames = run(lambda t: [person(3, score)] if t >= 1 else [], 2, Tracker(threshold))
    assert all(len(tracks) == 1 for tracks in frames[RATE + 17 :])


def test_weak_detections_carry_a_walker_on_but_never_make_furniture_a_person():
    def people(t):
        return [person(4 + t * 1j, 0.9995 if t < 1 else 0.3), person(2, 0.6)]

    frames = run(people, 2, Tracker(0.8), pose_at=lambda t: Pose(0, 0, 0))
    assert all(len(tracks) == 1 and tracks[0].unseen_s == 0 for tracks in frames)
    assert ids(frames) == {1}


def test_velocity_is_steady_in_noise():
    rng = np.random.default_rng(0)
    frames = run(lambda t: [person(4 + 1.2j * t + complex(*rng.normal(0, 0.03, 2)))], 5)
    errors = np.array([tracks[0].velocity for tracks in frames[RATE:]]) - (0, 1.2)
    assert np.abs(errors.mean(axis=0)).max() < 0.03
    assert errors.std(axis=0).max() < 0.15


def test_people_who_cross_unseen_for_a_second_keep_their_ids():
    def people(t):
        return [] if 1.5 < t <= 2.5 else [person(4 + (t - 2) * 1j), person(4.6 - (t - 2) * 1j)]

    frames = run(people, 4)
    assert {(t.id, round(t.x, 1)) for tracks in frames for t in tracks} == {(1, 4.0), (2, 4.6)}
    predicted = frames[50][0]
    assert predicted.unseen_s == pytest.approx(5 / RATE, abs=1e-5)
    assert predicted.y == pytest.approx(50 / RATE - 2, abs=0.05)
    assert predicted.box.center[:2] == (predicted.x, predicted.y)
    assert not frames[70]


@pytest.mark.parametrize("speed", [0.5, 1.0, 1.5])
def test_two_in_single_file_keep_their_ids_behind_a_pillar(speed):
    def people(t):
        places = [4 + 1j * (speed * (t - 1) - behind) for behind in (0, 1)]
        hidden = [0 < place.imag < speed for place in places]
        return [person(place) for place, out in zip(places, hidden, strict=True) if not out]

    frames = run(people, 5)
    assert ids(frames) == {1, 2}
    assert [track.id for track in sorted(frames[-1], key=lambda track: -track.y)] == [1, 2]


def test_stature_tells_who_has_come_back():
    def people(t):
        if t < 1:
            return [person(4, height=1.9), person(4 + 0.8j, height=1.55)]
        return [person(4, height=1.55), person(4 + 0.8j, height=1.9)] if t > 4 else []

    assert {(t.id, t.height) for t in run(people, 5)[-1]} == {(1, 1.9), (2, 1.55)}


def test_velocity_is_over_the_ground_along_the_current_axes():
    def people(t):
        return [] if 2 < t < 3 else [person(seen_from(driving(t), 6 - 6j + 0.8 * t))]

    frames = run(people, 5, pose_at=driving)
    pose, (track,) = driving(5 - 1 / RATE), frames[-1]
    assert ids(frames) == {1}
    assert complex(track.x, track.y) == pytest.approx(seen_from(pose, 9.973 - 6j), abs=0.01)
    over_ground = cmath.rect(0.8, -math.radians(pose.yaw_deg))
    assert complex(*track.velocity) == pytest.approx(over_ground, abs=0.02)


ODOMETRY = {
    "appears": lambda t: driving(t) if t > 2 else None,
    "vanishes": lambda t: driving(t) if t < 2 else None,
    "flickers": lambda t: driving(t) if round(t * RATE) % 7 else None,
    "jumps": lambda t: Pose(driving(t).x + 50 * (t > 2), driving(t).y, driving(t).yaw_deg),
    "is not a number": lambda t: Pose(math.nan, 0, math.inf) if t == 2 else driving(t),
}


@pytest.mark.parametrize("fault", ODOMETRY)
def test_faulty_odometry_keeps_the_id_and_the_place(fault):
    frames = run(lambda t: [person(seen_from(driving(t), 6 - 6j))], 4, pose_at=ODOMETRY[fault])
    assert ids(frames) == {1}
    for frame, (track,) in enumerate(frames):
        assert abs(complex(track.x, track.y) - seen_from(driving(frame / RATE), 6 - 6j)) < 0.2
        if fault not in ("appears", "vanishes") and frame > RATE:
            assert math.hypot(*track.velocity) < 0.1


@pytest.mark.parametrize("stamp", [None, 0.0, START, math.nan])
def test_without_time_there_are_ids_but_no_velocities_and_no_predictions(stamp):
    frames = run(lambda t: [] if t == 1 else walker(t), 2, stamp_at=lambda t: stamp)
    assert ids(frames) == {1}
    assert not frames[RATE]
    assert all(track.velocity is None for tracks in frames[1:] for track in tracks)
    assert frames[-1][0].y == walker(59 / RATE)[0].y


@pytest.mark.parametrize("odd", [None, 0.0, START + 1 - 1 / RATE, START + 0.9])
def test_one_odd_stamp_changes_little(odd):
    frames = run(walker, 2, stamp_at=lambda t: odd if t == 1 else START + t)
    assert ids(frames) == {1}
    assert all(tracks[0].velocity == pytest.approx((0, 1), abs=0.3) for tracks in frames[20:])


@pytest.mark.parametrize("jump_s", [-60, 60])
def test_a_jump_of_the_clock_starts_afresh_with_new_ids(jump_s):
    frames = run(lambda t: [person(3, 0.85)], 2, stamp_at=lambda t: START + t + jump_s * (t >= 1))
    assert (ids(frames[:RATE]), ids(frames[RATE:]), len(frames[RATE])) == ({1}, {2}, 1)


def test_blind_frames_are_passed_on_and_outlived():
    frames = run(lambda t: People(blind=True) if 1 <= t < 2 else People(walker(t)), 3)
    assert all(tracks.blind and not tracks for tracks in frames[RATE : 2 * RATE])
    assert [(track.id, frames[2 * RATE].blind) for track in frames[2 * RATE]] == [(1, False)]


def test_posture_ignores_a_flicker_and_follows_a_squat():
    def people(t):
        squats = t >= 2
        posture = "squatting" if squats or t == 1 else "standing"
        return [person(3, height=1.1 if squats else 1.75, posture=posture)]

    frames = run(people, 3)
    assert [tracks[0].posture for tracks in frames] == ["standing"] * 60 + ["squatting"] * 30
    assert ids(frames) == {1}


def test_a_crowd_keeps_its_ids():
    rng = np.random.default_rng(0)

    def people(t):
        spots = [2 + 0.7 * (k % 6) + 1j * (k // 6 + (-1) ** k * t) for k in range(30)]
        return [person(spot + complex(*rng.normal(0, 0.04, 2))) for spot in rng.permutation(spots)]

    frames = run(people, 3)
    assert all(len(tracks) == 30 for tracks in frames)
    assert len({(t.id, round((t.x - 2) / 0.7)) for tracks in frames for t in tracks}) == 30


def test_no_crowd_is_too_large_to_keep_its_ids():
    crowd = [person(complex(k // 16, k % 16)) for k in range(256)]
    frames = run(lambda _: crowd, 0.2)
    assert {len(tracks) for tracks in frames} == {len(ids(frames))} == {256}


@pytest.mark.parametrize("step_s", [0, 1e-6, 0.1])
def test_memory_does_not_grow(step_s):
    rng, tracker, sizes = np.random.default_rng(0), Tracker(), []
    for frame in range(400):
        tracker([person(complex(*rng.uniform(0, 1000, 2))) for _ in range(3)], 1 + frame * step_s)
        if frame in (199, 399):
            sizes.append(len(pickle.dumps(tracker._trails)))
    assert sizes[1] < 1.05 * sizes[0]


def test_bad_input_is_refused():
    with pytest.raises(PasserbyError, match="from 0 to 1"):
        Tracker(80)
    with pytest.raises(PasserbyError, match="finite"):
        Tracker()([person(math.nan)], START)


METRES = st.floats(-10, 10)
PEOPLE = st.builds(
    person,
    st.builds(complex, METRES, METRES),
    st.floats(0, 1),
    st.floats(0.3, 2.2),
    st.sampled_from(["standing", "squatting", "unknown"]),
)
STAMPS = st.none() | st.floats() | st.floats(0, 0.5)
POSES = st.none() | st.builds(Pose, st.floats(), METRES, st.floats()) | st.just(Pose(0, 0, 0))


@given(st.lists(st.tuples(st.lists(PEOPLE, max_size=4), STAMPS, POSES), max_size=15))
def test_any_stream_gives_finite_tracks_with_distinct_ids_surest_first(frames):
    tracker = Tracker(0.5)
    for frame in frames:
        tracks = tracker(*frame)
        assert len(ids([tracks])) == len(tracks)
        assert [t.score for t in tracks] == sorted((t.score for t in tracks), reverse=True)
        for track in tracks:
            assert math.isfinite(track.x + track.y + track.height + sum(track.velocity or ()))

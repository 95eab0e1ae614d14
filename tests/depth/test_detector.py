from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import example

from passerby import Camera, Detector, Mount, PasserbyError
from passerby.depth.view import Viewer
from passerby.training.matching import match

CAMERA = example().camera
DEPTH = example().frame(0).depth


@pytest.fixture(scope="module")
def detect():
    return Detector(CAMERA)


def test_finds_the_examples_people_with_their_postures_and_heights(detect):
    pairs, in_view, false = [], 0, 0
    for frame, labels in example().labelled():
        found, wrong = match(labels, detect(frame.depth), 0.5)
        clear = [k for k, label in enumerate(labels) if label.occlusion <= 0.35]
        pairs += [(labels[k], found[k]) for k in clear if k in found]
        in_view, false = in_view + len(clear), false + len(wrong)
    assert len(pairs) >= 0.9 * in_view
    assert false <= 1
    assert np.mean([label.posture == person.posture for label, person in pairs]) >= 0.8
    assert np.median([abs(label.height - person.height) for label, person in pairs]) < 0.06


@pytest.mark.bounds
@pytest.mark.parametrize(
    "form",
    [
        lambda depth: np.where(depth > 0, depth / 1000, np.nan),
        lambda depth: np.where(depth > 0, depth / 1000, np.inf).astype(np.float32),
        lambda depth: np.where(depth > 0, depth, 65535).astype(np.uint16),
        lambda depth: depth.astype(">u2"),
        lambda depth: np.pad(depth, [(0, 0), (0, 7)])[:, :-7],
        lambda depth: depth[..., None],
        np.asfortranarray,
    ],
)
def test_every_form_of_a_frame_gives_the_same_people(detect, form):
    assert detect(DEPTH)
    assert detect(form(DEPTH)) == detect(DEPTH)


def test_the_cameras_unit_is_honoured(detect):
    halves = Detector(replace(CAMERA, depth_unit_m=0.0005))(DEPTH * np.uint16(2))
    assert [p.x for p in halves] == pytest.approx([p.x for p in detect(DEPTH)], abs=0.02)


@pytest.mark.parametrize("nothing", [np.uint16(0), np.uint16(65535), np.nan, np.inf])
def test_a_frame_with_no_readings_is_blind(detect, nothing):
    people = detect(np.full(DEPTH.shape, nothing))
    assert (people, people.blind, detect(DEPTH).blind) == ([], True, False)


@pytest.mark.parametrize(
    ("depth", "cause"),
    [
        (DEPTH[::2, ::2], "shape"),
        (np.dstack([DEPTH] * 3), "one channel"),
        (DEPTH.astype(np.uint8), "uint8"),
        (DEPTH.astype(np.float32), "millimetres"),
    ],
)
def test_a_wrong_array_is_refused(detect, depth, cause):
    with pytest.raises(PasserbyError, match=cause):
        detect(depth)


def test_threads_may_share_a_detector(detect):
    depths = [frame.depth for frame in example()] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(detect, depths)) == list(map(detect, depths))


@pytest.mark.bounds
@given(
    seed=st.integers(0, 2**32 - 1),
    size=st.tuples(st.integers(1, 90), st.integers(1, 90)),
    focal=st.floats(1, 3000),
    mount=st.builds(Mount, st.floats(0.01, 10), st.floats(-90, 90), st.floats(-180, 180)),
    bend=st.floats(-3, 3),
    furthest=st.sampled_from([2, 900, 4000, 65536]),
)
def test_any_camera_and_noise_give_well_formed_people(seed, size, focal, mount, bend, furthest):
    camera = Camera(*size, focal, focal, size[0] / 2, size[1] / 2, (bend,), mount=mount)
    depth = np.random.default_rng(seed).integers(0, furthest, size[::-1], np.uint16)
    people = Detector(camera, min_score=0)(depth)
    scores = [person.score for person in people]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
    assert np.isfinite([[p.x, p.y, p.height, *p.box.size] for p in people]).all()


@pytest.mark.parametrize(("nearest", "furthest"), [(0, 4000), (1000, 4000), (0, 65536)])
def test_pure_noise_is_blind_and_not_a_view_of_nobody(detect, nearest, furthest):
    people = detect(np.random.default_rng(0).integers(nearest, furthest, DEPTH.shape, np.uint16))
    assert people.blind
    assert people == []


def test_people_are_still_found_beside_noise(detect):
    noisy, middle = DEPTH.copy(), DEPTH.shape[1] // 2
    noisy[:, middle:] = np.random.default_rng(0).integers(0, 20_000, noisy[:, middle:].shape)
    on_the_left = [p for p in detect(DEPTH) if p.y > 0.5 and p.score > 0.9]
    people = detect(noisy)
    assert on_the_left
    assert not people.blind
    for person in on_the_left:
        assert min(np.hypot(p.x - person.x, p.y - person.y) for p in people) < 0.2


def test_a_lens_may_be_given_as_a_list(detect):
    assert Detector(replace(CAMERA, distortion=list(CAMERA.distortion)))(DEPTH) == detect(DEPTH)


def test_a_working_cameras_image_is_left_as_it_is():
    assert np.array_equal(Viewer(CAMERA)(DEPTH).depth, DEPTH)

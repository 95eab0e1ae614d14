"""Whatever the public classes are given, they answer with finite numbers or a PasserbyError."""

import math
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PARAMETERS, changed, example

from passerby import (
    Camera,
    Cloud,
    Detector,
    Frame,
    Laser,
    LaserDetector,
    Mount,
    PasserbyError,
    Perceiver,
    PlaceLabeller,
    Scan,
)
from passerby.depth.candidates import CandidateFinder
from passerby.depth.descriptor import make_descriptor
from passerby.depth.screen import PatchCutter
from passerby.depth.settings import DepthSettings
from passerby.depth.view import Viewer
from passerby.model import load_model
from passerby.settings import parse

pytestmark = [pytest.mark.bounds, pytest.mark.filterwarnings("ignore::RuntimeWarning")]

model = cache(load_model)
one_of = st.sampled_from
ROOM, LENS = example().frame(0).depth[::4, ::4], example().camera
SMALL_LENS = Camera(
    *ROOM.shape[::-1], LENS.fx / 4, LENS.fy / 4, LENS.cx / 4, LENS.cy / 4, mount=LENS.mount
)

RANDOM = st.integers(0, 2**32 - 1).map(np.random.default_rng)
ODD = one_of([0, -1, 1e-40, 65535, 3e38, -3e38, math.nan, math.inf, -math.inf])
SCALES = one_of([1, 1, 1, 1e-30, 0.01, 20, 1e30])
FLOATS = one_of(["f4", "f8", ">f4", "f2", "g"])
DTYPES = FLOATS | one_of(["u2", ">u2"]) | one_of(["u2", "u1", "i2", "i8", "?", "c8", "O"])
MOUNTS = st.none() | st.builds(
    Mount, st.floats(0, 10, exclude_min=True), st.floats(-90, 90), st.floats(-360, 360)
)


def unaligned(array):
    if array.dtype.hasobject:
        return array
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = one_of(
    [
        np.asarray,
        np.asfortranarray,
        unaligned,
        lambda array: array[::-1].copy()[::-1],
        lambda array: array.repeat(2, axis=-1)[..., ::2],
        lambda array: np.broadcast_to(array[:1], array.shape),
    ]
)


def spoilt(draw, metres, dtypes):
    """At another scale, with odd values among them, and in any type and layout."""
    values = metres * draw(SCALES)
    values[draw(RANDOM).random(values.shape) < draw(one_of([0, 0.02, 0.5, 1]))] = draw(ODD)
    dtype = np.dtype(draw(dtypes))
    return draw(LAYOUTS)((values if dtype.kind == "f" else values * 1000).astype(dtype))


@st.composite
def cameras(draw):
    if draw(st.booleans()):
        return replace(SMALL_LENS, mount=draw(st.just(LENS.mount) | MOUNTS))
    width, height = (draw(st.integers(1, 140) | one_of([1, 7, 8, 9])) for _ in "wh")
    return Camera(
        width,
        height,
        *(draw(one_of([1, 90, 999_999]) | st.floats(1, 3000)) for _ in "xy"),
        *(draw(st.floats(0, side)) for side in (width, height)),
        tuple(draw(st.lists(st.floats(-3, 3) | one_of([-1e300, 1e30]), max_size=8))),
        draw(one_of([0.001, 1e-5, 0.1])),
        draw(MOUNTS),
    )


def scene(draw, camera):
    """In metres: a room with people in it, a wall, or noise."""
    shape = camera.height, camera.width
    room = ROOM[np.ix_(*(np.arange(n) * m // n for n, m in zip(shape, ROOM.shape, strict=True)))]
    noise = draw(RANDOM).uniform(0, 8, shape)
    return [room / 1000, room / 1000, np.full(shape, 2.0), noise][draw(st.integers(0, 3))]


@st.composite
def frames(draw, dtypes=DTYPES):
    camera = draw(cameras())
    return Frame(0, None, spoilt(draw, scene(draw, camera), dtypes), camera)


@st.composite
def clouds(draw):
    camera = draw(cameras())
    points = camera.rays() * scene(draw, camera)[..., None]
    shape = draw(one_of([points.shape, (1, -1, 3), (-1, 1, 3)]))
    return Cloud(0, None, spoilt(draw, points.reshape(shape), FLOATS))


@st.composite
def scans(draw, dtypes=FLOATS):
    beams = draw(one_of([360, 720, 0, 1, 2, 72, 5000]) | st.integers(0, 1000))
    sweep = draw(one_of([1, 1, -1, 0.5, 1.2]) | ODD) * math.tau
    steps = draw(RANDOM).normal(0, draw(one_of([0, 0.01, 0.3])), beams)
    ranges = spoilt(draw, np.abs(2 + steps.cumsum()), dtypes)
    first = draw(st.floats(-7, 7) | ODD)
    return Scan(0, draw(st.none() | st.floats()), ranges, first, sweep / max(beams, 1))


def assert_well_formed(people):
    assert np.isfinite([[p.x, p.y, p.height, *p.box.size, p.box.yaw_deg] for p in people]).all()
    assert all(0 <= person.score <= 1 for person in people)


@settings(max_examples=100)
@given(frames())
def test_a_detector_takes_any_frame(frame):
    with suppress(PasserbyError):
        assert_well_formed(Detector(frame.camera, model("depth"), 0)(frame.depth))


@settings(max_examples=100)
@given(st.lists(frames() | clouds() | scans(), min_size=1, max_size=3), MOUNTS, st.booleans())
def test_a_perceiver_takes_any_stream_and_never_raises(readings, mount, track):
    perceive = Perceiver(model("depth"), 0, track, mount=mount, laser_model=model("laser"))
    for reading in readings:
        percept = perceive(reading)
        assert_well_formed(percept.people)
        assert percept.problems or not percept.people.blind


@given(st.lists(st.integers(0, 4), max_size=4), DTYPES, one_of([Frame, Cloud, Scan]))
def test_an_array_of_the_wrong_shape_is_a_problem(shape, dtype, kind):
    more = {Frame: [SMALL_LENS], Cloud: [], Scan: [0, 0.01]}[kind]
    perceive = Perceiver(model("depth"), laser_model=model("laser"))
    percept = perceive(kind(0, None, np.ones(shape, dtype), *more))
    assert percept.problems or (kind is Scan and len(shape) == 1)


@settings(max_examples=150)
@given(scans(DTYPES), st.booleans())
def test_the_laser_classes_take_any_scan(scan, bare):
    with suppress(PasserbyError):
        laser, reading = Laser(scan.first_angle, scan.angle_step), scan.ranges if bare else scan
        assert_well_formed(LaserDetector(laser, model("laser"), 0)(reading))
        assert 0 <= PlaceLabeller(laser, model("places"))(reading).score <= 1


def paths_of(content, path=()):
    if isinstance(content, dict | list):
        for key, value in content.items() if isinstance(content, dict) else enumerate(content):
            yield from paths_of(value, (*path, key))
    elif isinstance(content, int | float):
        yield path


def with_value(content, path, value):
    if not path:
        return value
    content = copy(content)
    content[path[0]] = with_value(content[path[0]], path[1:], value)
    return content


def absurd_settings(content):
    """Each number in turn, at each extreme."""
    for path in paths_of(content):
        for value in (0, 1e-44, 0.5, 1, 32, 2**31, 1e308, -1e308, math.nan):
            yield with_value(content, path, value)


@pytest.mark.parametrize("task", ["depth", "laser", "places"])
def test_a_models_settings_are_refused_or_safe(task):
    scan = Scan(0, None, np.random.default_rng(0).normal(2, 0.03, 360), 0, math.tau / 360)
    absurd, answered = copy(model(task)), 0
    for content in absurd_settings(model(task).metadata.settings):
        absurd.metadata = absurd.metadata.model_copy(update={"settings": content})
        with suppress(PasserbyError):
            if task == "depth":
                assert_well_formed(Detector(SMALL_LENS, absurd, 0)(ROOM))
            elif task == "laser":
                assert_well_formed(LaserDetector(None, absurd, 0)(scan))
            else:
                assert 0 <= PlaceLabeller(None, absurd)(scan).score <= 1
            answered += 1
    assert answered


@pytest.mark.parametrize("kind", ["fpfh", "shot", "vfh", "iron", "template"])
@settings(max_examples=20)
@given(data=st.data(), frame=frames(st.just("u2")))
def test_any_settings_describe_any_frame(kind, data, frame):
    """Past the screen and the classifier, which refuse rows of another width."""
    chosen = data.draw(one_of(valid_settings(kind)))
    camera = replace(frame.camera, mount=frame.camera.mount or LENS.mount)
    view, finder = Viewer(camera)(frame.depth), CandidateFinder(camera, chosen.candidates)
    candidates = finder.segment(finder.voxelize(view))
    assert len(PatchCutter(camera, chosen.screen)(view, candidates)) == len(candidates)
    assert np.isfinite(make_descriptor(camera, chosen.descriptor)(view, candidates)).all()


@cache
def valid_settings(kind):
    descriptor = changed(PARAMETERS.detectors["paper"].depth.descriptor, kind=kind).model_dump()
    valid = []
    for content in absurd_settings(model("depth").metadata.settings | {"descriptor": descriptor}):
        with suppress(PasserbyError):
            valid.append(parse(content, DepthSettings, ""))
    return valid

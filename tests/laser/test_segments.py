"""The kernels against plain NumPy, and on any input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from laser.drawn import drawn, legs

from passerby import Scan
from passerby.laser.features import beam_speeds, describe
from passerby.laser.segments import segment
from passerby.laser.settings import FeatureSettings, SegmentSettings, Window

CUT = SegmentSettings(jump_m=0.13, min_points=3, max_width_m=20)
SHAPE = FeatureSettings(speed=False, neighbours=0, windows=())
EVERYTHING = FeatureSettings(
    speed=True, neighbours=3, windows=(Window(cells=9, width_m=0.9, depth_m=0.5),)
)


def cluttered(seed):
    random = np.random.default_rng(seed)
    centres = random.uniform(1, 3.5, 12) * np.exp(1j * random.uniform(0, 7, 12))
    return drawn(list(zip(centres, random.uniform(0.01, 0.3, 12), strict=True)), seed=seed)


def plain_segments(scan):
    points = scan.ranges * np.exp(1j * scan.angle_step * np.arange(len(scan.ranges)))
    starts = np.flatnonzero(np.abs(scan.ranges - np.roll(scan.ranges, 1)) > CUT.jump_m)
    parts = np.split(np.roll(points, -starts[0]), starts[1:] - starts[0])
    return [part for part in parts if len(part) >= CUT.min_points]


def plain_features(before, points, after):
    z = (points - points.mean()) * abs(points.mean()) / points.mean()
    xy, steps = np.column_stack([z.real, z.imag]), np.diff(z)
    terms = np.column_stack([2 * xy, np.ones(len(z))])
    x, y, rest = np.linalg.lstsq(terms, np.abs(z) ** 2)[0]
    radius = np.sqrt(rest + x**2 + y**2)
    turns = -np.angle(steps[1:] / steps[:-1])
    return [
        len(z),
        np.sqrt(np.sum(np.abs(z) ** 2) / (len(z) - 1)),
        np.abs(z - complex(*np.median(xy, axis=0))).mean(),
        *(
            abs(a - b) * np.sign(abs(b) - abs(a))
            for a, b in ((points[0], before), (points[-1], after))
        ),
        abs(z[-1] - z[0]),
        np.linalg.svd(xy)[1][1] ** 2,
        np.sum((np.abs(z - complex(x, y)) - radius) ** 2),
        min(radius, 10),
        np.abs(steps).sum(),
        np.abs(steps).std(),
        np.mean(2 * np.abs(np.sin(turns)) / np.abs(z[2:] - z[:-2])),
        turns.mean(),
    ]


@pytest.mark.parametrize("seed", range(8))
def test_the_features_are_those_of_plain_numpy(seed):
    scan = cluttered(seed)
    parts = plain_segments(scan)
    expected = [
        plain_features(parts[k - 1][-1], part, parts[(k + 1) % len(parts)][0])
        for k, part in enumerate(parts)
    ]
    np.testing.assert_allclose(describe(segment(scan, CUT), SHAPE), expected, 1e-3, 1e-6)


def test_a_leg_bulges_and_is_a_local_minimum():
    features = describe(segment(drawn([(1.5, 0.06)]), CUT), SHAPE)
    (leg,) = features[features[:, 5] < 0.2]
    assert leg[8] == pytest.approx(0.06, abs=0.015)
    assert min(leg[3], leg[4]) > 3
    assert leg[12] > 0


def test_the_surroundings_show_the_other_leg():
    segments = segment(drawn([(2, 0.04), (2.25 + 0.33j, 0.04)]), CUT)
    row = describe(segments, EVERYTHING)[np.abs(segments.centres - 2).argmin()]
    np.testing.assert_allclose(row[14:17], [0.41, 0.25, 0.33], atol=0.03)
    np.testing.assert_allclose(row[18:26], [1.2, 0, 0, 0] * 2)
    np.testing.assert_allclose(row[26:35], [1, 1, 1, 1, 0, 1, 1, 0.55, 1], atol=0.08)


@pytest.mark.parametrize("beams", [200, 720, 3000])
def test_a_windows_cells_hold_their_nearest_returns(beams):
    scan = drawn([(0.2 + 0.1j, 0.05), (-2, 0.1), (1 - 3j, 0.2)], beams)
    scan.ranges[::7] = np.nan
    segments, cells, depth = segment(scan, CUT), 7, 3
    window = Window(cells=cells, width_m=2.3, depth_m=depth)
    features = describe(segments, FeatureSettings(speed=False, neighbours=0, windows=(window,)))
    for centre, row in zip(segments.centres, features, strict=True):
        angles = scan.first_angle + scan.angle_step * np.arange(beams)
        aside = np.angle(np.exp(1j * angles) / centre) / min(2.3 / abs(centre), np.pi)
        cell = np.floor((aside + 0.5) * cells)
        nearest = np.array(
            [np.fmin.reduce(scan.ranges[cell == k], initial=99) for k in range(cells)]
        )
        expected = np.clip((nearest - abs(centre)) / depth, -1, 1)
        np.testing.assert_allclose(row[13:-2], expected, atol=1e-5)


def test_a_missing_beam_does_not_cut_a_leg():
    scan = drawn([(1.5, 0.07)])
    scan.ranges[360] = np.nan
    assert np.sum(np.abs(segment(scan, CUT).centres - 1.5) < 0.2) == 1


def test_the_mean_speed_is_the_change_of_range():
    old, new = (drawn(legs(x, 0)) for x in (2, 2.1))
    old, new = (
        Scan(0, t, s.ranges, s.first_angle, s.angle_step) for t, s in ((1, old), (1.1, new))
    )
    speeds = beam_speeds(new, old)
    assert np.median(speeds[new.ranges < 2.2]) == pytest.approx(1, abs=0.15)
    assert np.median(speeds[new.ranges > 3]) < 0.1
    assert beam_speeds(old, new) is None


@given(
    arrays(np.float32, st.integers(0, 72))
    | arrays(np.float32, 72, elements=st.floats(1, 1.25, width=32)),
    st.floats(-1e6, 1e6),
    st.sampled_from([0.01, 0.25, 1, 5, -0.5, -5]),
    st.integers(1, 4),
)
def test_any_ranges_give_finite_features(ranges, first, step_deg, fewest):
    scan = Scan(0, None, ranges, first, np.radians(step_deg))
    segments = segment(scan, SegmentSettings(jump_m=0.1, min_points=fewest, max_width_m=100))
    assert len(segments.points) == np.sum((ranges > 0.02) & (ranges < 1000))
    assert np.isfinite(describe(segments, EVERYTHING)).all()

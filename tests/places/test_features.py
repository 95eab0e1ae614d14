"""The slides' features, against formulas that share nothing with the product's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from passerby.places.features import describe
from passerby.places.settings import PlaceSettings

SLIDES = PlaceSettings(max_range_m=30, profiles=False)
DEFAULT = PlaceSettings(max_range_m=30, profiles=True)
ANGLES = np.radians(np.arange(360))


def outline(angles):
    return 4 + 1.5 * np.cos(angles - 1) + np.cos(2 * angles) + 0.6 * np.sin(3 * angles + 2)


def features(ranges, settings=SLIDES):
    return describe(np.float32([ranges]), settings)[0]


def test_the_beams():
    ranges = np.random.default_rng(0).uniform(0.5, 8, 360)
    expected = []
    for cap in (2, 5, 99):
        capped = [min(beam, cap) for beam in ranges]
        steps = [abs(capped[k] - capped[k - 1]) for k in range(360)]
        expected += [np.mean(capped), np.std(capped), np.mean(steps), np.std(steps)]
    expected += [sum(step > gap for step in steps) for gap in (0.2, 0.5, 1, 2, 4)]
    assert features(ranges)[:17] == pytest.approx(expected, rel=1e-3)


def test_the_two_nearest_minima_are_a_corridors_walls():
    across = np.sin(ANGLES + 1e-6)
    ranges = np.where(across > 0, 0.5, -1.5) / across
    assert features(ranges)[17:21] == pytest.approx([0.5, 1.5, 2, 0], abs=1e-3)


def test_the_polygon():
    corners = outline(ANGLES) * np.exp(1j * ANGLES)
    area = (corners.conj() * np.roll(corners, -1)).imag.sum() / 2
    perimeter = np.abs(corners - np.roll(corners, 1)).sum()
    points = np.add.outer(np.arange(-8, 8, 0.02), 1j * np.arange(-8, 8, 0.02)).ravel()
    points = points[np.abs(points) < outline(np.angle(points))]
    centroid = points.mean()
    offsets = np.abs(corners - centroid)
    harmonics = np.abs(np.fft.rfft(outline(ANGLES))[:6]) / 360
    x, y = (points - centroid).real, (points - centroid).imag
    minor, major = 2 * np.sqrt(np.linalg.eigvalsh(np.cov(x, y)))
    expected = [area**0.5, perimeter, area / perimeter, 4 * np.pi * area / perimeter**2]
    expected += [offsets.mean(), offsets.std(), offsets.std() / offsets.mean(), abs(centroid)]
    expected += [*harmonics[1:], *harmonics[1:] / harmonics[0], major, minor, minor / major]
    assert features(outline(ANGLES))[21:42] == pytest.approx(expected, rel=3e-3, abs=1e-5)

    def eta(p, q):
        return np.mean(x**p * y**q) / area ** ((p + q) / 2)

    a, b = eta(3, 0) + eta(1, 2), eta(2, 1) + eta(0, 3)
    c, d = eta(3, 0) - 3 * eta(1, 2), 3 * eta(2, 1) - eta(0, 3)
    hu = [
        eta(2, 0) + eta(0, 2),
        np.hypot(eta(2, 0) - eta(0, 2), 2 * eta(1, 1)),
        np.hypot(c, d),
        np.hypot(a, b),
        np.cbrt(c * a * (a**2 - 3 * b**2) + d * b * (3 * a**2 - b**2)),
        np.cbrt((eta(2, 0) - eta(0, 2)) * (a**2 - b**2) + 4 * eta(1, 1) * a * b),
        np.cbrt(abs(d * a * (a**2 - 3 * b**2) - c * b * (3 * a**2 - b**2))),
    ]
    assert features(outline(ANGLES))[42:] == pytest.approx(hu, rel=0.02)


@given(st.integers(0, 999), st.integers(0, 359))
def test_turning_changes_no_feature(seed, turn):
    ranges = np.random.default_rng(seed).uniform(0.5, 12, 360)
    assert (features(np.roll(ranges, turn), DEFAULT) == features(ranges, DEFAULT)).all()


@pytest.mark.bounds
@given(arrays(np.float32, 360, elements=st.floats(allow_nan=False, width=32)))
def test_any_ranges_give_finite_features(ranges):
    assert np.isfinite(features(ranges, DEFAULT)).all()

import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from offices import SPOTS, march, offices

from passerby import Laser, PasserbyError, PlaceLabeller, Scan
from passerby.model import BUNDLED
from passerby.places.labeller import fill_gaps


@cache
def seen_from(place, beams=720):
    return march(offices(), *SPOTS[place], math.tau * np.arange(beams) / beams, 0.01)


def scan(ranges, first=0.0, direction=1):
    return Scan(0, None, np.float32(ranges), first, direction * math.tau / len(ranges))


@pytest.mark.parametrize("beams", [120, 360, 811, 3600])
@pytest.mark.parametrize("place", SPOTS)
def test_each_place_is_told_by_any_scanner(place, beams):
    where = PlaceLabeller(Laser(-math.pi, math.tau / beams))
    assert where(seen_from(place, beams)).name == place


@pytest.mark.parametrize("place", SPOTS)
def test_a_cheap_scanner_will_do(labeller, place):
    random = np.random.default_rng(0)
    ranges = seen_from(place) + random.normal(0, 0.02, 720)
    ranges[(ranges > 6) | (random.random(720) < 0.1)] = math.inf
    assert labeller(scan(ranges)).name == place


@given(st.sampled_from(list(SPOTS)), st.integers(72, 3000), st.integers(0, 9999), st.booleans())
def test_turning_a_scan_leaves_its_place_unchanged(labeller, place, beams, turn, clockwise):
    random = np.random.default_rng(beams)
    ranges = seen_from(place)[np.arange(beams) * 720 // beams].round(1)  # many tie for nearest
    ranges[random.random(beams) < 0.05] = math.nan
    direction = -1 if clockwise else 1
    turned = scan(np.roll(ranges, turn)[::direction], random.uniform(-7, 7), direction)
    assert labeller(turned) == labeller(scan(ranges))


@pytest.mark.parametrize("degrees", [180, 270, 345])
def test_less_than_a_turn_is_refused(labeller, degrees):
    part = Scan(0, None, np.float32(seen_from("room")[: 2 * degrees]), 0, math.tau / 720)
    with pytest.raises(PasserbyError, match=f"sweeps {degrees}°"):
        labeller(part)


@pytest.mark.parametrize("code", [math.nan, math.inf, 0])
def test_a_covered_half_is_refused_too(labeller, code):
    ranges = seen_from("room").copy()
    ranges[:180] = ranges[-180:] = code
    with pytest.raises(PasserbyError, match="no return over 180°"):
        labeller(scan(ranges))


@pytest.mark.bounds
@given(arrays(np.float32, st.integers(1, 800), fill=st.floats(0.125, 40, width=32)))
def test_any_scan_gets_a_place_or_a_refusal(labeller, ranges):
    try:
        place = labeller(scan(ranges))
    except PasserbyError:
        assert len(ranges) < 72 or not ((ranges > 0.02) & (ranges < 1000)).all()
    else:
        assert 0.25 <= place.score <= 1


def test_a_gap_takes_its_further_side_even_across_the_seam():
    ranges = np.float32([[math.nan, 1, math.nan, math.nan, 2, 3, math.nan]])
    assert fill_gaps(ranges).tolist() == [[3, 1, 2, 2, 2, 3, 3]]


def test_another_tasks_model_is_refused():
    with pytest.raises(PasserbyError, match="a depth model"):
        PlaceLabeller(model=BUNDLED / "depth.onnx")

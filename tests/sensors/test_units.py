import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from passerby.sensors.units import from_floats, to_millimetres


@given(st.floats(0.001, 65.5))
def test_metres_round_to_the_nearest_millimetre(metres):
    assert abs(int(to_millimetres(np.array([[metres]]))[0, 0]) - metres * 1000) < 0.51


def test_what_16_bits_cannot_hold_is_no_reading():
    assert not to_millimetres(np.array([[np.nan, np.inf, -np.inf, -1, 0, 65.6, 1e300]])).any()


def test_floats_too_large_for_metres_are_kept_as_steps():
    for value, metric in ((1.5, True), (1500.0, False)):
        depth, is_metric = from_floats(np.full((20, 20), value, ">f4"))
        assert (depth[0, 0], is_metric) == (1500, metric)

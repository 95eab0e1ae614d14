from dataclasses import replace

import numpy as np
import pytest
from bags import START, cloud, header, new
from hypothesis import given
from hypothesis import strategies as st

from passerby.errors import PasserbyError
from passerby.ros.ranges import read_points, read_ranges

POINTS = np.random.default_rng(0).normal(size=(4, 5, 3)).astype(np.float32)


def packed(points, kind="<f4", offsets=(0, 4, 8), size=12):
    layout = {"names": list("xyz"), "formats": [kind] * 3, "offsets": offsets, "itemsize": size}
    records = np.zeros(points.shape[:2], np.dtype(layout))
    for axis, name in enumerate("xyz"):
        records[name] = points[..., axis]
    return records


@pytest.mark.bounds
@given(
    st.sampled_from(["<f4", ">f4", "<f8", ">f8"]),
    st.permutations([1, 9, 20]),
    st.integers(28, 40),
    st.integers(0, 7),
)
def test_any_layout_of_points(kind, offsets, size, padding):
    message = cloud(packed(POINTS, kind, offsets, size), padding=padding)
    assert (read_points(message) == POINTS).all()


@pytest.mark.bounds
def test_points_with_no_return_are_nan():
    points = np.array([[[0, 0, 0], [1, np.inf, 2], [np.nan, 1, 1], [1e300, 0, 0], [0, 0, 1]]])
    read = read_points(cloud(packed(points, "<f8", (0, 8, 16), 24)))
    assert np.isnan(read[0, :4]).all()
    assert read[0, 4].tolist() == [0, 0, 1]


def test_a_stale_row_step_and_an_empty_cloud():
    message = cloud(packed(POINTS))
    assert (read_points(replace(message, row_step=0)) == POINTS).all()
    assert read_points(replace(message, width=0, fields=[])).size == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"height": 5}, "bytes are not"),
        ({"height": 2**31, "width": 2**31}, "Thin it"),
        ({"point_step": 10}, "no float field 'z'"),
        ({"fields": []}, "no float field 'x'"),
    ],
)
def test_malformed_clouds_are_refused(changes, cause):
    with pytest.raises(PasserbyError, match=cause):
        read_points(replace(cloud(packed(POINTS)), **changes))


def test_ranges_follow_rep_117():
    ranges = np.array([0.125, 30, 2, np.inf, -np.inf, np.nan, 0, 0.002, 81.91], np.float32)
    scan = new("sensor_msgs/LaserScan", header(START, ""), 1, 0, -0.1, 0, 0, 0.125, 30, ranges, [])
    np.testing.assert_equal(read_ranges(scan), [0.125, 30, 2] + [np.nan] * 6)
    with pytest.raises(PasserbyError, match="angles"):
        read_ranges(replace(scan, angle_increment=np.nan))

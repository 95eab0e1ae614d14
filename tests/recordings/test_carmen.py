import gzip
import math

import numpy as np
import pytest

from passerby import PasserbyError
from passerby.recordings.opening import open_source

NEW = "ROBOTLASER1 0 -1.0 2.0 1.0 5.6 0.01 0 3 1.5 5.6 0 0 0 0 0 0 0 0 0 0 0 0 0 7.25 robot 0.1\n"


def old(ranges):
    return f"FLASER {len(ranges)} {' '.join(map(str, ranges))} 0 0 0 0 0 0 12.5 robot 0.1\n"


@pytest.fixture
def log(tmp_path):
    def open_text(text, topic=None):
        (tmp_path / "run.log").write_text(f"# FLASER num_readings\nODOM 0 0 0\n{text}")
        return open_source(tmp_path / "run.log", topic=topic)

    return open_text


@pytest.mark.parametrize(
    ("beams", "first", "step"), [(181, -90, 1), (180, -90, 1), (361, -90, 0.5), (401, -50, 0.25)]
)
def test_an_old_records_angles_follow_from_its_beams(log, beams, first, step):
    (scan,) = log(old([2] * beams))
    assert np.degrees([scan.first_angle, scan.angle_step]) == pytest.approx([first, step])
    assert (scan.stamp, len(scan.ranges)) == (12.5, beams)


@pytest.mark.parametrize(
    "codes", [[81.91, 81.83], [32.767, 32.759], [8.191, 8.183], [50] * 3, [0, math.nan, math.inf]]
)
def test_no_return_codes_become_nan(log, codes):
    (scan,) = log(old([1.5, 7.5, 7.5, 7.5, *codes]))
    assert np.array_equal(scan.ranges, [1.5, 7.5, 7.5, 7.5, *[np.nan] * len(codes)], equal_nan=True)


def test_a_true_range_that_looks_like_another_scanners_code_stays(log):
    (scan,) = log(old([8.19, 32.76, 81.91]))
    assert np.isnan(scan.ranges).tolist() == [False, False, True]


def test_one_kind_of_record_is_chosen_with_the_topic(log):
    with pytest.raises(PasserbyError, match=r"--topic.*FLASER, ROBOTLASER1"):
        log(old([1, 2]) + NEW)
    (scan,) = log(old([1, 2]) + NEW, "ROBOTLASER1")
    assert (scan.stamp, scan.first_angle, scan.angle_step) == (7.25, -1, 1)
    assert np.array_equal(scan.ranges, [1.5, np.nan, np.nan], equal_nan=True)


def test_a_log_cut_short_gives_what_it_holds_and_says_so(log, tmp_path):
    source = log(old([1, 2]) * 2 + "FLASER 2 1")
    assert (len(source), len(list(source))) == (2, 2)
    assert "cut short" in source.notes[0]
    text = "".join(map(old, np.random.default_rng(0).random((200, 181)).round(3)))
    (tmp_path / "run.log.gz").write_bytes(gzip.compress(text.encode())[:30_000])
    source = open_source(tmp_path / "run.log.gz")
    assert 20 < len(source) == len(list(source)) < 200
    assert "cut short" in source.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no laser record"), ("FLASER 999999999999 1 2\n", "line 3"), ("x" * 2**21, "1 MiB")],
    ids=["empty", "short", "long"],
)
def test_a_bad_log_is_refused(log, text, cause):
    with pytest.raises(PasserbyError, match=cause):
        list(log(text))

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laser.drawn import drawn, legs

from passerby import Laser, LaserDetector, PasserbyError
from passerby.laser.detector import pair_legs
from passerby.laser.settings import PairSettings
from passerby.model import BUNDLED

detect = LaserDetector()


def places(people):
    return [complex(person.x, person.y) for person in people]


def test_two_legs_are_one_person_and_thin_posts_are_nobody():
    posts = [(complex(x, y), 0.02) for x in (-2, -1.4) for y in (-1, -2)]
    (person,) = detect(drawn(legs(2, 1) + posts))
    assert (person.x, person.y) == pytest.approx((2, 1), abs=0.12)
    assert person.posture == "unknown"


@given(
    st.floats(1, 3.5), st.floats(-0.08, 0.08), st.sampled_from([720, 811, 1440]), st.integers(0, 9)
)
def test_a_person_across_the_seam_is_found_once(away, aside, beams, seed):
    people = LaserDetector(min_score=0.5)(drawn(legs(-away, aside), beams, seed=seed))
    assert places(people) == [pytest.approx(complex(-away, aside), abs=0.15)]


@pytest.mark.bounds
@given(st.integers(0, 719), st.booleans(), st.booleans())
def test_how_a_driver_orders_the_beams_changes_nothing(shift, backwards, repeats_the_first):
    scan = drawn(legs(2, 1) + legs(-1.5, 0))
    ranges, first = np.roll(scan.ranges, -shift), scan.first_angle + shift * scan.angle_step
    ranges, step = np.append(ranges, ranges[: int(repeats_the_first)]), scan.angle_step
    if backwards:
        ranges, first, step = ranges[::-1], first + step * (len(ranges) - 1), -step
    found = LaserDetector(Laser(first, step))(ranges.tolist())
    assert places(found) == pytest.approx(places(detect(scan)), abs=1e-3)


@pytest.mark.parametrize("code", [0, 0.002, 81.91, np.inf, -np.inf, -1])
def test_every_code_for_no_return_means_the_same(code):
    scan = drawn(legs(2, 0))
    find = LaserDetector(Laser(scan.first_angle, scan.angle_step, 0.05, 30), min_score=0)
    coded, plain = (find(np.where(scan.ranges > 3, value, scan.ranges)) for value in (code, np.nan))
    assert coded == plain != []


def test_the_minimum_score_only_filters():
    scan = drawn([*legs(2, 0), (1 + 2j, 0.06), (-2, 0.2), (-1j, 0.03)])
    everyone = LaserDetector(min_score=0)(scan)
    assert len(everyone) >= 4
    assert LaserDetector(min_score=0.3)(scan) == [p for p in everyone if p.score >= 0.3]


def test_legs_are_taken_in_pairs_and_one_alone_counts():
    centres = np.array([2, 2.5, 2 + 0.6j, 2.1 + 0.8j, 5])
    answers = np.array([[1 - s, s] for s in (0.9, 0.8, 0.7, 0.6, 0.55)], np.float32)
    people = pair_legs(centres, answers, PairSettings(stride_m=0.7, body_m=0.3), 0.5)
    assert places(people) == pytest.approx([2.25, 2.05 + 0.7j, 5])


def test_a_scan_with_no_returns_is_blind():
    scan = drawn([])
    assert not detect(scan).blind
    assert detect(replace(scan, ranges=scan.ranges * np.nan)).blind


def test_threads_may_share_a_detector():
    scans = [drawn(legs(1 + k / 20, 0), seed=k) for k in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(detect, scans)) == list(map(detect, scans))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LaserDetector(Laser(-90, 0.5))(np.ones(361)), "radians"),
        (lambda: LaserDetector(Laser(0, 0))(np.ones(361)), "radians"),
        (lambda: LaserDetector(Laser(0, 0.01))(np.ones((3, 3))), "row of numbers"),
        (lambda: LaserDetector(Laser(0, 0.01))(["1", "2"]), "row of numbers"),
        (lambda: detect(np.ones(361)), "no angles"),
        (lambda: LaserDetector(model=BUNDLED / "depth.onnx"), "a depth model"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(PasserbyError, match=message):
        call()

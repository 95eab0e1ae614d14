import pandas as pd
import pytest

from passerby import Person
from passerby.recordings.labels import Label
from passerby.training.matching import MISSED, Outcome, match


def person(x, score):
    return Person(x, 0, 1.7, "standing", score, None)


def label(x, occlusion=0):
    return Label(x, 0, 1.7, "standing", occlusion)


def test_the_surest_detection_takes_the_label_and_the_other_is_false():
    near, sure, far = person(2, 0.5), person(2.4, 0.9), person(2.6, 1)
    assert match([label(2)], [near, sure, far], 0.5) == ({0: sure}, [far, near])


def test_a_person_who_counts_goes_before_an_ignored_one():
    first, second = person(2, 0.9), person(2, 0.8)
    assert match([label(2, 0.9), label(2.3)], [first, second], 0.5) == ({1: first, 0: second}, [])


def test_the_curve_of_a_worked_example():
    people = pd.DataFrame({"score": [0.95, 0.7, 0.6, MISSED]})
    outcome = Outcome(10, people, pd.DataFrame({"score": [0.6, 0.8]}))
    # A tie goes against the model.
    assert [outcome.recall_at(fppi) for fppi in (0.05, 0.1, 0.2)] == [0.25, 0.5, 0.75]
    assert outcome.fppi(outcome.threshold_at(0.1)) == 0.1
    expected = (0.75**4 * 0.5**2 * 0.25**3) ** (1 / 9)
    assert outcome.log_average_miss_rate() == pytest.approx(expected)


def test_an_ignored_spot_takes_any_number_of_detections():
    _, false = match([Label(2, 0, ignore=True)], [person(2, 0.9), person(2.1, 0.8)], 0.5)
    assert false == []


def test_the_average_precision_of_a_worked_example():
    people = pd.DataFrame({"score": [0.95, 0.7, 0.6, MISSED]})
    outcome = Outcome(10, people, pd.DataFrame({"score": [0.6, 0.8]}))
    assert outcome.average_precision() == pytest.approx((1 + 2 / 3 + 3 / 5) / 4)

"""The simulation, the examples that are made of a recording, and the slides' study."""

from dataclasses import replace

import numpy as np
import pytest
import yaml
from laser.drawn import drawn, legs
from support import PARAMETERS, ROOT

from passerby.recordings.scans import ScanRecording, write_scans
from passerby.sensors.laser import points_of
from passerby.simulation.laser.recording import simulate_recording
from passerby.study import laser as study
from passerby.study.plan import Plan
from passerby.training.laser.samples import featurize, people_in

LASER = PARAMETERS.laser


def test_a_simulated_recording_is_repeatable_and_its_labels_are_on_returns(tmp_path):
    for name in "ab":
        simulate_recording(tmp_path / name, LASER.simulate, "test", 1)
    for file in ("scans.mcap", "labels.csv"):
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()
    returns = [
        np.sum(np.abs(points_of(scan) - complex(label.x, label.y)) < 0.6)
        for scan, labels, _ in people_in(ScanRecording(tmp_path / "a"))
        for label in labels
        if not label.ignore
    ]
    assert len(returns) > 10
    assert min(returns) >= LASER.simulate.min_returns


@pytest.fixture
def recording(tmp_path):
    scan = drawn([*legs(2, 0), (-2, 0.1)])
    write_scans(tmp_path / "scans.mcap", [replace(scan, number=k) for k in range(2)])
    return tmp_path


def examples_of(recording):
    every = LASER.featurize.model_copy(update={"near_nobody_share": 1})
    return featurize(recording, LASER.chosen.run, every)


def test_legs_point_at_their_person_and_an_unlabelled_scan_teaches_nothing(recording):
    (recording / "labels.csv").write_text("frame,x,y,ignore\n1,2,0,0\n")
    examples = examples_of(recording)
    assert np.sum(examples.classes == 1) == 4  # two legs, and their mirror images
    assert np.isnan(examples.targets[examples.classes == 0]).all()
    across = examples.targets[examples.classes == 1, 1]
    np.testing.assert_allclose(across, [0.11, -0.11] * 2, atol=0.02)


def test_a_region_holds_legs_and_says_nothing_of_the_rest(recording):
    (recording / "region.yaml").write_text("people_inside: [[1, -1], [3, -1], [3, 1], [1, 1]]")
    assert set(examples_of(recording).classes) == {1}
    for _, (person,), _ in people_in(ScanRecording(recording)):
        assert (person.x, person.y) == pytest.approx((2, 0), abs=0.1)
    (recording / "region.yaml").write_text("people: none")
    assert set(examples_of(recording).classes) == {0}


def test_the_study_finds_adaboost_better_than_tuning_by_hand(tmp_path, monkeypatch):
    plan = yaml.safe_load((ROOT / "study.yaml").read_text())
    plan["laser"] |= {"recordings": 2, "scans": 6}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(plan))
    monkeypatch.chdir(tmp_path)
    rows = [line.split("|")[1:-1] for line in study.run_laser_study(LASER).splitlines()]
    right = {row[0].strip(): sum(float(cell.strip(" %")) for cell in row[3:]) for row in rows[2:10]}
    assert right["AdaBoost"] > right["Hand-tuned"]
    assert {row[0].strip() for row in rows[13:]} == set(study.FEATURES)
    assert study.RESULTS.is_file()


@pytest.mark.parametrize(("trained", "tested"), [("day27", "day28"), ("day28", "day27")])
def test_the_slides_method_on_real_recordings(real_data, trained, tested):
    train, test = (
        study.segments_of([real_data / "laser" / f"ydlidar_{day}"], LASER)
        for day in (trained, tested)
    )
    stumps = study.boosted(train, LASER)
    learned = study.shares_right(lambda features: stumps(features) > 0, test)
    limits = Plan.model_validate(yaml.safe_load((ROOT / "study.yaml").read_text())).laser.hand_tuned
    assert min(learned) > 0.9
    assert sum(learned) > sum(study.shares_right(study.hand_tuned(limits), test))

"""The label rules and the own-data path of the laser and the places."""

import shutil

import numpy as np
import pytest
from support import PARAMETERS

from passerby import PasserbyError
from passerby.files import write_json
from passerby.model import BUNDLED
from passerby.recordings.maps import Map, write_map
from passerby.recordings.painting import write_places
from passerby.recordings.scans import write_scans
from passerby.sensors.readings import Scan
from passerby.training import layout, own_samples, splits
from passerby.training.admission import admit, admit_maps
from passerby.training.matching import judge_model
from passerby.training.places.audit import audit
from passerby.training.places.label_rules import check_labels

OWN = layout.OWN_RECORDINGS
HALVES = "train: [0, 0, 20, 30]\ntest: [20, 0, 40, 30]"


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def each(function, items, _title):
    return list(map(function, items))


def add_scans(name, seed, labels="0,2,0,0\n1,,,\n"):
    """Two scans of a leg 2 m ahead, before a wall 5 m away."""
    ranges = np.random.default_rng(seed).normal(5, 0.005, (2, 201)).astype(np.float32)
    ranges[:, 97:104] -= 3
    write_scans(OWN / name / "scans.mcap", [Scan(n, 1 + n, ranges[n], -1, 0.01) for n in (0, 1)])
    if labels:
        (OWN / name / "labels.csv").write_text(f"frame,x,y,ignore\n{labels}")
    return OWN / name


def add_map(folder, width=40):
    free = np.pad(np.ones((28, width - 2), bool), 1)
    folder.mkdir(parents=True)
    write_map(folder, Map(free, ~free, 0.1))
    write_places(folder / "places.png", free.astype(np.uint8))
    return folder


def admit_scans():
    recordings, ledger = splits.labelled_recordings("laser"), splits.read_ledger(layout.LASER)
    ledger, counts = admit(recordings, ledger, PARAMETERS, each, "laser")
    splits.write_ledger(ledger, layout.LASER)
    write_json(layout.LASER.own_label_counts, counts)
    return counts


def admit_painted():
    return admit_maps(splits.labelled_recordings("places"), PARAMETERS, each)


def test_each_broken_laser_rule_is_named_with_its_row():
    rows = {
        "0,two,0,0": "number",
        "0,2,,0": "missing y",
        "7,2,0,0": "frame exists",
        "0,200,0,1": "range",
        "0,2.001,0,0": "duplicate",
        "0,2.2,0,maybe": "ignore",
        "0,3.5,0,0": "on points",
        "0,,,1": "ignored spot",
        "0,,,": "nobody alone",
    }
    add_scans("monday", 0, "\n".join([*rows, "0,2,0,0", "1,3.5,0,1"]))
    with pytest.raises(PasserbyError) as failure:
        admit_scans()
    for line, rule in enumerate(rows.values(), 2):
        assert f"labels.csv, row {line}: rule '{rule}'" in str(failure.value)
    assert "row 12" not in str(failure.value)  # an ignored spot needs no returns


def test_a_region_labels_every_scan_and_must_hold_some_return():
    region = add_scans("monday", 0, labels=None) / "region.yaml"
    assert splits.labelled_recordings("laser") == []
    region.write_text("people_inside: [[1, -1], [3, -1], [3, 1], [1, 1]]")
    assert admit_scans()["train"]["frames"] == 2
    region.write_text("people_inside: [[100, -100], [300, -100], [300, 100]]")
    with pytest.raises(PasserbyError, match=r"region\.yaml: rule 'region'"):
        admit_scans()


def test_outside_a_region_a_detection_counts_neither_way():
    region = add_scans("monday", 0, labels=None) / "region.yaml"

    def judged(text):
        region.write_text(text)
        return judge_model(BUNDLED / "laser.onnx", [region.parent], PARAMETERS.protocol, each)

    assert judged("people: none").fppi(0) >= 1
    assert judged("people_inside: [[-1, -1], [-3, -1], [-3, 1]]").fppi(0) == 0


def test_a_test_scan_cannot_be_slipped_into_training():
    shutil.copytree(add_scans("monday", 0), OWN / "tuesday")
    with pytest.raises(PasserbyError, match="frame 0: rule 'one split only'"):
        admit_scans()


def test_only_a_new_laser_recording_is_featurized_and_a_map_changes_nothing():
    def featurize():
        admit_scans()
        pending = own_samples.keep_current(PARAMETERS, "laser")
        for job in pending:
            own_samples.featurize_one(PARAMETERS, job)
        return [path.name for path, _ in pending]

    add_scans("monday", 0)
    assert featurize() == ["monday"]
    before = admit_scans()
    add_map(OWN / "office")
    assert admit_scans() == before
    add_scans("night", 1, "0,,,\n")
    assert featurize() == ["night"]


def test_a_map_is_trained_on_unless_it_has_halves():
    add_map(OWN / "depot", width=50)
    (add_map(OWN / "office") / "split.yaml").write_text(HALVES)
    (add_map(OWN / "new", width=60) / "places.png").rename(OWN / "new/proposed.png")
    counts = admit_painted()
    assert counts["train"]["recordings"] == ["depot", "office"]
    assert (counts["test"]["recordings"], counts["test"]["room"]) == (["office"], 19 * 28)
    add_map(OWN / "copy")
    with pytest.raises(PasserbyError, match="one split only"):
        admit_painted()


@pytest.mark.parametrize(
    ("painting", "rule"),
    [
        (np.ones((15, 20)), "size.*is 20×15, and the map is 40×30"),
        (np.pad(np.zeros((28, 38)), 1, constant_values=1), "on free"),
    ],
)
def test_a_painting_must_fit_its_map(painting, rule):
    write_places(add_map(OWN / "office") / "places.png", painting.astype(np.uint8))
    with pytest.raises(PasserbyError, match=rf"places\.png: rule '{rule}"):
        admit_painted()


def test_simulation_must_give_every_place():
    settings = PARAMETERS.validation
    plan = add_map(layout.PLACES.simulated / "train/train-0")
    with pytest.raises(PasserbyError, match=r"train: rule 'class balance': 0\.0% .* doorway"):
        check_labels([audit(plan, settings)], settings)

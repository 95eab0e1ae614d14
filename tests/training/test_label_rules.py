import numpy as np
import pytest
from support import PARAMETERS

from passerby import Camera, Mount, PasserbyError
from passerby.recordings.folder import write_recording
from passerby.recordings.labels import POSTURES, Label
from passerby.training import layout
from passerby.training.audit import audit
from passerby.training.label_rules import check_labels

CAMERA = Camera(64, 48, 40, 40, 32, 24, mount=Mount(1))
PEOPLE = [Label(3, y, 1.5, posture, 0) for y, posture in zip((-1, 0, 1), POSTURES, strict=True)]
TRAIN = layout.DEPTH.simulated / "train/train-0"


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    """Each split has a frame with three people on a wall 3 m away, then an empty frame."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    for split in layout.SPLITS:
        walls = random.integers(2990, 3010, (2, 48, 64), np.uint16)
        frames = zip(walls, [PEOPLE, []], strict=True)
        write_recording(layout.DEPTH.simulated / split / f"{split}-0", CAMERA, frames)


def validate():
    audits = [audit(path, PARAMETERS.validation) for path in layout.DEPTH.recordings()]
    return check_labels(audits, PARAMETERS.validation)


def append(row):
    with (TRAIN / "labels.csv").open("a") as file:
        file.write(row + "\n")


def test_good_labels_pass_and_are_counted():
    append("0,3,2,1.5,standing,")
    append("0,9,9,1.5,standing,0.95")
    assert validate()["train"] == {"frames": 2, "standing": 2, "squatting": 1, "other": 1}


@pytest.mark.parametrize(
    ("row", "rule"),
    [
        ("0,three,2,1.5,standing,0", "number"),
        ("0,3,2,1.5,standing,nan", "number"),
        ("0,3,inf,1.5,standing,0", "number"),
        (",3,2,1.5,standing,0", "missing frame"),
        ("0,3,,1.5,standing,0", "missing y"),
        ("0,3,2,1.5,,0", "missing posture"),
        ("0,300,2,1.5,standing,0", "range"),
        ("0,3,2,150,standing,0", "height"),
        ("0,3,2,1.5,standing,35", "occlusion"),
        ("0,3,2,1.5,{sitting},0", "posture"),
        ("0,3,1,1.6,standing,0", "duplicate"),
        ("7,3,2,1.5,standing,0", "frame exists"),
        ("0.5,3,2,1.5,standing,0", "frame exists"),
        ("0,1.5,0,1.5,standing,0", "on points"),
        ("0", "nobody alone"),
    ],
)
def test_a_bad_row_is_named_with_its_file_and_rule(row, rule):
    append(row)
    with pytest.raises(PasserbyError, match=rf"train-0/labels\.csv, row 6: rule '{rule}'"):
        validate()


def test_a_split_with_nobody_in_it_fails_the_balance():
    (TRAIN / "labels.csv").write_text("frame,x,y,height,posture,occlusion\n1,,,,,\n")
    with pytest.raises(PasserbyError, match=r"train: rule 'class balance'.*squatting"):
        validate()


def test_a_table_with_no_rows_fails():
    (TRAIN / "labels.csv").write_text("frame,x,y,height,posture,occlusion\n")
    with pytest.raises(PasserbyError, match="no rows"):
        validate()


def test_a_frame_in_two_splits_is_named():
    twin = layout.DEPTH.simulated / "test/test-0/depth/000001.png"
    twin.write_bytes((TRAIN / "depth/000000.png").read_bytes())
    with pytest.raises(PasserbyError, match=r"000001\.png: rule 'one split only'.*train-0"):
        validate()


def test_a_recording_in_two_splits_is_named():
    (layout.DEPTH.simulated / "test/test-0").rename(layout.DEPTH.simulated / "test/train-0")
    with pytest.raises(PasserbyError, match="test/train-0: rule 'one split only'"):
        validate()

"""A file with a fixed name, saved in another letter case, is never passed over."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from support import EXAMPLE, copy_example

from passerby.cli.main import main
from passerby.errors import PasserbyError
from passerby.recordings.maps import Map, write_map
from passerby.recordings.opening import open_source
from passerby.recordings.painting import open_painted, write_places
from passerby.recordings.scans import write_scans
from passerby.release.drawn import room_with_a_person
from passerby.training import layout, splits

HOME = layout.OWN_RECORDINGS / "monday"


def make_depth():
    copy_example(HOME)
    (HOME / "frames.csv").write_text("frame,stamp\n0,12.5\n")
    (HOME / "proposed.csv").write_text("frame,x,y,height,posture,occlusion\n")


def make_laser():
    write_scans(HOME / "scans.mcap", [room_with_a_person(2)])
    (HOME / "labels.csv").write_text("frame,x,y\n0,2,0\n")
    (HOME / "region.yaml").write_text("people: none\n")


def make_places():
    free = np.pad(np.ones((20, 30), bool), 1)
    write_places(HOME / "places.png", free.astype(np.uint8))
    write_map(HOME, Map(free, ~free, 0.1))
    (HOME / "split.yaml").write_text("train: [0, 0, 16, 22]\ntest: [16, 0, 32, 22]\n")


MAKERS = {"depth": make_depth, "laser": make_laser, "places": make_places}
NAMES = {
    "depth": ["Camera.yaml", "frames.CSV", "Labels.csv", "Depth"],
    "laser": ["scans.MCAP", "labels.CSV", "Region.yaml"],
    "places": ["Map.yaml", "places.PNG", "Split.YAML"],
}
CASES = [(task, name) for task in NAMES for name in NAMES[task]]


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("probe").touch()
    if Path("PROBE").exists():
        pytest.skip("this file system takes a name in any letter case")


def misname(task, name):
    MAKERS[task]()
    (HOME / name.lower()).rename(HOME / name)
    return f"{name}: the name's letter case matters. Name it {name.lower()}."


@pytest.mark.parametrize(("task", "name"), CASES)
def test_import_names_it_and_copies_nothing(task, name, capsys):
    message = misname(task, name)
    assert main(["import", str(HOME), "copy"]) == 1
    assert message in capsys.readouterr().err
    assert not any(Path("copy").glob("*"))


@pytest.mark.parametrize(("task", "name"), CASES)
def test_training_names_it(task, name):
    read = open_painted if task == "places" else splits.describe
    with pytest.raises(PasserbyError, match=misname(task, name)):
        list(map(read, splits.labelled_recordings(task)))


@pytest.mark.parametrize(
    ("command", "task", "name"),
    [
        ("detect", "depth", "frames.CSV"),
        ("detect", "depth", "Camera.yaml"),
        ("label", "depth", "Labels.csv"),
        ("label", "depth", "Proposed.csv"),
        ("label", "laser", "labels.CSV"),
        ("label", "laser", "Region.yaml"),
        ("places", "places", "Map.yaml"),
    ],
)
def test_other_commands_name_it(command, task, name, capsys):
    message = misname(task, name)
    assert main([command, str(HOME)]) == 1
    assert message in capsys.readouterr().err


def test_the_ledger_and_tums_index():
    make_depth()
    Path("data/Splits.csv").write_text("recording,split\nmonday,test\n")
    with pytest.raises(PasserbyError, match=r"Name it splits\.csv"):
        splits.read_ledger()
    (HOME / "depth.TXT").write_text("1.5 depth/000000.png\n")
    with pytest.raises(PasserbyError, match=r"Name it depth\.txt"):
        open_source(HOME)


def test_an_edited_copy_beside_the_file_is_refused_and_a_link_is_not():
    make_depth()
    shutil.copy(HOME / "frames.csv", HOME / "Frames.csv")
    with pytest.raises(PasserbyError, match=r"Frames\.csv: differs from frames\.csv only in"):
        open_source(HOME)
    (HOME / "frames.csv").unlink()
    (HOME / "frames.csv").symlink_to("Frames.csv")
    assert next(iter(open_source(HOME))).stamp == 12.5


def test_a_file_that_is_given_or_not_needed_may_have_any_name():
    misname("depth", "Camera.yaml")
    (HOME / "Map.yaml").touch()
    frame = next(iter(open_source(HOME, HOME / "Camera.yaml")))
    assert frame.camera == next(iter(open_source(EXAMPLE))).camera

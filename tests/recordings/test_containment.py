"""A recording runs no code and reaches nothing outside its folder; and files that are shut."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from bags import DEPTH, START, image, write_bag
from capped import run_capped
from formats import PIXELS, SAMPLES, readings
from support import copy_example

from passerby import Camera, PasserbyError
from passerby.cli.main import main
from passerby.labelling.sheet import update_labels
from passerby.labelling.workplace import claim
from passerby.recordings.labels import read_labels


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_neither_a_pickle_nor_a_yaml_tag_is_run(tmp_path):
    sign = tmp_path / "ran"
    np.save(tmp_path / "a.npy", np.full((6, 8), MakesFolder(sign)))
    with pytest.raises(PasserbyError, match="not a whole array of numbers"):
        readings(tmp_path / "a.npy")
    bag = write_bag(tmp_path / "bag", [(DEPTH, START, image(PIXELS))])
    (bag / "metadata.yaml").write_text(f"a: !!python/object/apply:os.mkdir ['{sign}']")
    with pytest.raises(PasserbyError, match="Remove the tag"):
        Camera.from_yaml(bag / "metadata.yaml")
    assert len(readings(bag)) == 1
    assert not sign.exists()


def test_metadata_names_no_file_outside_the_bag(tmp_path):
    other = write_bag(tmp_path / "other", [(DEPTH, START, image(PIXELS))] * 2) / "other.db3"
    bag = write_bag(tmp_path / "bag", [(DEPTH, START, image(PIXELS))])
    names = {"relative_file_paths": ["bag.db3", "../other/other.db3", str(other)]}
    (bag / "metadata.yaml").write_text(json.dumps({"rosbag2_bagfile_information": names}))
    assert len(readings(bag)) == 1


def test_labelling_writes_through_no_link(tmp_path):
    recording, outside = copy_example(tmp_path / "recording"), tmp_path / "outside"
    outside.mkdir()
    kept = (recording / "labels.csv").rename(outside / "labels.csv")
    before = kept.read_bytes()
    (recording / "labels.csv").symlink_to(kept)
    (recording / ".labels.csv.partial").symlink_to(outside)
    claim(work := tmp_path / "work", recording)
    (work / ".gitignore").unlink()
    (work / ".gitignore").symlink_to(kept)

    update_labels(recording, {0: []})
    claim(work, recording)
    assert read_labels(recording / "labels.csv")[0] == []
    assert {file: file.read_bytes() for file in outside.iterdir()} == {kept: before}


def read_what_is_shut(root):
    os.chdir(root)
    Path().chmod(0o755)
    shut = []
    for name, make in SAMPLES.items():
        (folder := Path(name.replace(".", "-"))).mkdir()
        file, read = make(folder)
        read()  # for its imports
        if name != "metadata.yaml":  # a bag is read without it
            shut += [(file, read), (folder, read)]
    recording = copy_example(Path("recording"))
    shut += [(path, lambda: readings(recording)) for path in [recording, *recording.glob("[cd]*")]]
    for path in Path().rglob("*"):
        path.chmod(0o755)
        if os.geteuid() == 0:
            os.chown(path, 65534, -1)
    if os.geteuid() == 0:  # to whom nothing is shut
        os.seteuid(65534)
    for path, read in shut:
        path.chmod(0)
        with pytest.raises(PasserbyError, match=f"^{path.parts[0]}.*denied. Check its owner"):
            read()
        path.chmod(0o755)


def test_a_file_that_may_not_be_read_is_named_with_the_fix(tmp_path):
    run_capped(read_what_is_shut, tmp_path)


def test_any_command_explains_an_error_of_the_system(tmp_path, capsys):
    assert main(["import", name := str(tmp_path / ("n" * 300)), str(tmp_path / "new")]) == 1
    assert re.fullmatch(
        f"passerby: {name}.*: File name too long. Check the path.\n", capsys.readouterr().err
    )

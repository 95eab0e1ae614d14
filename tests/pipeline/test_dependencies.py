import sys
from pathlib import Path

import pytest
import yaml
from support import ROOT

from passerby.project import code
from passerby.recordings.scans import ScanRecording, write_scans
from passerby.release.drawn import room_with_a_person

STAGES = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
READERS = [
    "validate_2d",
    "validate_own_scans",
    "featurize_2d",
    "featurize_own_2d",
    "train_2d",
    "evaluate_2d",
    "benchmark_2d",
]


def formats_run_by(work):
    """The files for formats and messages in which `work` calls a function."""
    files, before = set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        work()
    finally:
        sys.setprofile(before)
    ours = {Path(f).relative_to(code.PACKAGE) for f in files if f.startswith(f"{code.PACKAGE}/")}
    return {f for f in ours if f.parts[0] in ("recordings", "ros") or f == Path("sensors/laser.py")}


def unlisted(files, name):
    stage = STAGES[name]
    if isinstance(each := stage["foreach"], dict):
        stage = stage | {"foreach": {"laser": each["laser"]}}
    listed = list(code._named_code({name: stage}))
    return {file for file in files if not any(map(file.is_relative_to, listed))}


@pytest.mark.parametrize("stage", READERS)
def test_a_lasers_stage_lists_what_reads_its_scans(stage, tmp_path):
    write_scans(tmp_path / "scans.mcap", [room_with_a_person(2)])
    files = formats_run_by(lambda: list(ScanRecording(tmp_path)))
    assert Path("recordings/bags/mcap.py") in files
    assert unlisted(files, stage) == set()


def test_the_lasers_simulation_lists_what_writes_its_scans(tmp_path):
    scans = [room_with_a_person(2)]
    files = formats_run_by(lambda: write_scans(tmp_path / "scans.mcap", scans))
    assert Path("ros/encoding.py") in files
    assert unlisted(files, "simulate_2d") == set()

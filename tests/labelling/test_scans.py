"""`import` and `label` for a laser."""

import csv
import errno
from dataclasses import replace

import numpy as np
import pytest

from passerby.labelling import scan_importing
from passerby.labelling.duplicates import ScanDuplicates
from passerby.labelling.sheet import update_labels
from passerby.recordings.labels import Label, read_labels
from passerby.recordings.opening import open_source
from passerby.recordings.scans import ScanRecording, write_scans
from passerby.release.drawn import drawn_scan, room_with_a_person

EMPTY = drawn_scan(9, 7)
SPOTS = {2: 2 + 0.5j, 4: 2.5 - 1j}
SCANS = [EMPTY, EMPTY, *(room_with_a_person(SPOTS[n]) for n in (2, 2, 4))]
REGION = "people_inside: [[1, -2], [3, -2], [3, 2], [1, 2]]  # the mat\n"


@pytest.fixture
def bag(tmp_path):
    write_scans(tmp_path / "walk.mcap", SCANS)
    return tmp_path / "walk.mcap"


@pytest.fixture
def walk(bag, passerby):
    passerby("import", bag, bag.with_suffix(""))
    return bag.with_suffix("")


def test_every_scan_is_kept_and_only_new_ones_are_proposed(walk, passerby):
    for kept, scan in zip(ScanRecording(walk), SCANS, strict=True):
        assert np.array_equal(kept.ranges, scan.ranges)
    assert (walk / "labels.csv").read_text() == "frame,x,y,ignore\n"
    rows = list(csv.DictReader((walk / "proposed.csv").read_text().splitlines()))
    assert list(rows[0])[:4] == ["frame", "x", "y", "ignore"]
    doubts = [float(row["doubt"]) for row in rows]
    assert doubts == sorted(doubts, reverse=True)
    proposed = read_labels(walk / "proposed.csv")
    assert proposed.pop(0) == []
    found = {frame: complex(person.x, person.y) for frame, (person,) in proposed.items()}
    assert found == pytest.approx(SPOTS, abs=0.2)
    passerby("import", walk, walk, "--keep-duplicates")
    assert sorted(read_labels(walk / "proposed.csv")) == [0, 1, 2, 3, 4]


def test_frames_are_listed_drawn_and_accepted(walk, passerby):
    assert "2: somebody at (2." in passerby("label", walk)
    passerby("label", walk, "--pictures")
    assert len(list(walk.with_name("walk-labelling").glob("pictures/*.png"))) == 3
    proposed = read_labels(walk / "proposed.csv")
    passerby("label", walk, "--accept", "2-3")
    passerby("label", walk, "--nobody", "0-1")
    assert read_labels(walk / "labels.csv") == {0: [], 1: [], 2: proposed[2]}
    assert list(read_labels(walk / "proposed.csv")) == [4]
    for option in ("--to-labelcloud", "--from-labelcloud"):
        assert "labelCloud is for depth" in passerby("label", walk, option, status=1)


def test_importing_again_keeps_every_correction(walk, bag, passerby):
    (walk / "labels.csv").write_text("frame;x;y;note\n4;2,5;-1;Ann\n")
    with (walk / "proposed.csv").open("a") as file:
        file.write("3,1.5,0.5,1\n")  # a near-duplicate
    assert "left so: frame 3" in passerby("import", bag, walk)
    passerby("label", walk, "--accept", "3")
    wanted = "frame;x;y;note;ignore\n4;2,5;-1;Ann\n3;1,500;0,500;;1\n"
    assert (walk / "labels.csv").read_text() == wanted
    write_scans(bag, SCANS[1:])
    assert "other frames" in passerby("import", bag, walk, status=1)


def test_nobody_labels_every_scan_and_warns(bag, tmp_path, passerby):
    said = passerby("import", bag, tmp_path / "empty", "--nobody")
    assert "sees a person in frames 2-4" in said
    assert read_labels(tmp_path / "empty/labels.csv") == {frame: [] for frame in range(5)}


def test_a_region_comes_along_and_bars_nobody(walk, tmp_path, passerby):
    (walk / "region.yaml").write_text(REGION)
    copy = tmp_path / "copy"
    assert "has people in it" in passerby("import", walk, copy, "--nobody", status=1)
    passerby("import", walk / "scans.mcap", copy)
    assert (copy / "region.yaml").read_text() == REGION
    assert not (copy / "labels.csv").exists()


def test_labels_follow_their_scans_across_a_gap(walk, tmp_path):
    class WithGap(list):
        path = walk

    update_labels(walk, {1: [], 2: [Label(1, 1)], 4: [Label(2.5, -1, ignore=True)]})
    source, copy = WithGap(scan for scan in open_source(walk) if scan.number != 2), tmp_path / "c"
    survey = scan_importing.survey_scans(source, lambda percept: None)
    scan_importing.copy_scans(source, survey, copy)
    assert survey.strays == [2]
    assert read_labels(copy / "labels.csv") == {1: [], 3: [Label(2.5, -1, ignore=True)]}
    ranges = {scan.number: scan.ranges for scan in ScanRecording(copy)}
    assert np.array_equal(ranges[3], SCANS[4].ranges)


def test_a_stopped_import_is_finished(walk, bag, passerby, monkeypatch, contents):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    other = walk.with_name("other")
    with monkeypatch.context() as patch:
        patch.setattr(scan_importing, "start_labels", full)
        assert "Nothing is lost" in passerby("import", bag, other, status=1)
    assert "half imported" in passerby("label", other, status=1)
    passerby("import", bag, other)
    assert contents(other) == contents(walk)


def test_a_log_is_imported_unless_it_is_unfit(tmp_path, passerby):
    log, dest = tmp_path / "scans.log", tmp_path / "out"
    log.write_text(f"FLASER 181 {'81.91 ' * 181}0 0 0 0 0 0 1.0 robot 1.0\n")
    assert "no scan has returns" in passerby("import", log, dest, status=1)
    log.write_text(log.read_text().replace("81.91", "2.0"))
    assert "Leave out --mount" in passerby("import", log, dest, "--mount=1,5", status=1)
    assert not dest.exists()
    passerby("import", log, dest)
    assert [scan.ranges.tolist() for scan in ScanRecording(dest)] == [[2] * 181]


def test_noise_and_dropouts_are_no_change_and_a_step_is():
    random, duplicates = np.random.default_rng(1), ScanDuplicates()

    def noisy(scan):
        ranges = scan.ranges + random.normal(0, 0.02, 720).astype(np.float32)
        return replace(scan, ranges=np.where(random.random(720) < 0.02, np.nan, ranges))

    duplicates.keep(noisy(room_with_a_person(3)))
    assert all(noisy(room_with_a_person(3)) in duplicates for _ in range(20))
    for changed in (EMPTY, room_with_a_person(3.3), room_with_a_person(3 + 0.3j)):
        assert noisy(changed) not in duplicates

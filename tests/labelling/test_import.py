import csv
import errno
import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import onnx
import pytest
import rooms
from bags import START, robot_messages, write_bag
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, example

from passerby.labelling import importing
from passerby.labelling.labelcloud_setup import write_cloud
from passerby.labelling.proposals import doubt
from passerby.labelling.viewpoints import reframed
from passerby.model import BUNDLED
from passerby.recordings.labels import read_labels
from passerby.recordings.opening import open_recording
from passerby.recordings.writer import RecordingWriter
from passerby.sensors.camera import Camera, Mount


def record(path, camera, depths):
    with RecordingWriter(path, camera) as writer:
        for depth in depths:
            writer.add(depth)
    return path


def spots(labels):
    return {frame: sorted((p.x, p.y) for p in people) for frame, people in labels.items()}


def assert_near_the_truth(recording, frames):
    proposed, truth = (
        spots(read_labels(p)) for p in (recording / "proposed.csv", EXAMPLE / "labels.csv")
    )
    for frame in frames:
        gaps = np.linalg.norm(np.array(proposed[frame])[:, None] - truth[frame], axis=2)
        assert (gaps.min(axis=1) < 0.3).mean() > 0.7


def test_a_bag_becomes_a_recording_with_detects_people_as_proposals(tmp_path, passerby):
    bag, dest = write_bag(tmp_path / "bag", robot_messages(EXAMPLE)), tmp_path / "new/monday"
    passerby("import", bag, dest)
    recording = open_recording(dest)
    assert rooms.errors(recording.camera.mount, example().camera.mount).max() < 0.01
    for frame, original in zip(recording, example(), strict=True):
        assert np.array_equal(frame.depth, original.depth)
        assert frame.stamp == START + frame.number
        assert frame.odometry.x == pytest.approx(0.1)
    assert list(recording.labelled()) == []
    lines = [json.loads(line) for line in passerby("detect", bag).splitlines() if line[0] == "{"]
    found = {line["frame"]: sorted((p["x"], p["y"]) for p in line["people"]) for line in lines}
    assert spots(read_labels(dest / "proposed.csv")) == found


def with_threshold(path, threshold):
    model = onnx.load(BUNDLED / "depth.onnx")
    (entry,) = (entry for entry in model.metadata_props if entry.key == "passerby")
    entry.value = json.dumps(json.loads(entry.value) | {"threshold": threshold})
    onnx.save(model, path)
    return path


def test_the_least_sure_frames_come_first_also_with_nobody_proposed(unlabelled, tmp_path, passerby):
    assert doubt([0.99, 0.79], 0.8) > doubt([0.9], 0.8) > doubt([0.99, 0.01], 0.8) > doubt([], 0.8)
    shop, camera = example(), example().camera
    bare = np.where(camera.rays()[..., 1] > 0.4, shop.frame(0).depth, 0).astype(np.uint16)
    record(tmp_path / "in", camera, [bare, *(frame.depth for frame in shop)])
    passerby("import", tmp_path / "in", tmp_path / "out")
    rows = list(csv.DictReader((tmp_path / "out/proposed.csv").read_text().splitlines()))
    doubts = [float(row["doubt"]) for row in rows]
    assert doubts == sorted(doubts, reverse=True)
    assert doubts[0] > doubts[-1]
    assert read_labels(tmp_path / "out/proposed.csv")[0] == []


@pytest.mark.parametrize("in_place", [False, True])
def test_a_newer_model_changes_only_the_proposals(
    recording, unlabelled, tmp_path, passerby, contents, in_place
):
    passerby("label", recording, "--accept", "1")
    (recording / "depth/000002.png").unlink()
    before, old = contents(recording), read_labels(recording / "proposed.csv")
    source = recording if in_place else shutil.copytree(unlabelled, tmp_path / "renamed")
    passerby("import", source, recording, "--model", with_threshold(tmp_path / "m.onnx", 0.001))
    assert contents(recording) | {"proposed.csv": 0} == before | {"proposed.csv": 0}
    new = read_labels(recording / "proposed.csv")
    assert new.keys() == {0, 3}
    assert len(new[0] + new[3]) > len(old[0] + old[3])


def test_an_edit_to_a_proposal_outlives_an_import_but_is_no_label(recording, unlabelled, passerby):
    path = recording / "proposed.csv"
    header, *rows = path.read_text().splitlines()
    rows.remove(next(row for row in rows if row.startswith("2,")))
    path.write_text("\n".join([header, *sorted(rows)]).replace(",", ";").replace(".", ","))
    edited = read_labels(path)
    assert "left so: frame 2." in passerby("import", unlabelled, recording, "--nobody")
    assert read_labels(path) == {2: edited[2]}
    assert read_labels(recording / "labels.csv") == {0: [], 1: [], 3: []}


def test_another_input_or_mount_or_a_strange_folder_is_refused(
    recording, unlabelled, tmp_path, passerby, contents
):
    other = shutil.copytree(unlabelled, tmp_path / "shop")
    shutil.copy(other / "depth/000001.png", other / "depth/000003.png")
    before = contents(tmp_path)
    assert "other frames" in passerby("import", other, recording, status=1)
    assert "same options" in passerby("import", unlabelled, recording, "--mount=1.05,8", status=1)
    assert "other files" in passerby("import", unlabelled, other, status=1)
    assert contents(tmp_path) == before


def test_an_unfit_input_leaves_nothing(unlabelled, tmp_path, passerby):
    dest = tmp_path / "out"
    assert "mount" in passerby("import", unlabelled, dest, "--mount=1,40", status=1)
    assert not dest.exists()


def test_nobody_warns_with_frame_numbers_and_keeps_people(recording, unlabelled, passerby):
    passerby("label", recording, "--accept", "1")
    people = read_labels(recording / "labels.csv")[1]
    said = passerby("import", unlabelled, recording, "--nobody")
    assert "WARNING: the model sees a person in frames 0 2-3." in said
    assert "WARNING: labels.csv has people in frame 1." in said
    assert read_labels(recording / "labels.csv") == {0: [], 1: people, 2: [], 3: []}


def test_a_recordings_own_labels_come_along_only_if_they_still_hold(tmp_path, passerby):
    passerby("import", EXAMPLE, tmp_path / "a")
    assert read_labels(tmp_path / "a/labels.csv") == read_labels(EXAMPLE / "labels.csv")
    assert "left out" in passerby("import", EXAMPLE, tmp_path / "b", "--mount=1.06,8")
    assert read_labels(tmp_path / "b/labels.csv") == {}


def test_duplicates_and_blind_frames_are_skipped_and_numbers_kept(tmp_path, passerby):
    mount, crate = Mount(1.2, 15), [((2, -1, 0), (2.4, -0.6, 0.5))]
    depths = [rooms.render(mount, rooms.FURNITURE + crate * (k > 2), seed=k) for k in range(5)]
    depths[1] *= 0
    source = record(tmp_path / "in", replace(rooms.CAMERA, mount=mount), depths)
    said = passerby("import", source, tmp_path / "a", "--nobody")
    assert "2 frames: near-duplicate" in said
    assert "1 frame: blind" in said
    assert read_labels(tmp_path / "a/labels.csv") == {0: [], 3: []}
    passerby("import", source, tmp_path / "b", "--keep-duplicates")
    assert list(open_recording(tmp_path / "b").images) == [0, 2, 3, 4]


def test_a_tilting_head_keeps_the_frames_of_its_commonest_mount(tmp_path, passerby):
    pitches = [10, 10, 12, 14, 16, 18, 20, 20, 20, 20, 20]
    depths = [rooms.render(Mount(1.2, pitch), seed=k) for k, pitch in enumerate(pitches)]
    source = record(tmp_path / "in", rooms.CAMERA, depths)
    said = passerby("import", source, tmp_path / "out", "--keep-duplicates")
    recording = open_recording(tmp_path / "out")
    assert "6 frames: with the camera over" in said
    assert list(recording.images) == [6, 7, 8, 9, 10]
    assert (rooms.errors(recording.camera.mount, Mount(1.2, 20)) < (0.02, 0.5)).all()


def test_a_camera_on_its_side_gets_labels_in_the_floor_frame(tmp_path, passerby):
    camera, depths = rooms.turned(example().camera, [frame.depth for frame in example()], 1)
    source = record(tmp_path / "in", replace(camera, mount=None), depths)
    passerby("import", source, tmp_path / "out")
    assert rooms.errors(open_recording(tmp_path / "out").camera.mount, camera.mount)[1] < 1.5
    assert_near_the_truth(tmp_path / "out", range(4))


def test_clouds_whose_view_widens_share_one_camera(tmp_path, passerby):
    (tmp_path / "in").mkdir()
    rays = example().camera.rays()
    for frame in map(example().frame, (2, 3)):
        inside = np.abs(rays[..., 0]) < (0.5 if frame.number == 2 else 1)
        points = (rays * frame.depth[..., None] / 1000)[inside & (frame.depth > 0)]
        write_cloud(tmp_path / f"in/{frame.number}.pcd", points)
    passerby("import", tmp_path / "in", tmp_path / "out", "--mount=1.047,8.45,-0.17")
    assert_near_the_truth(tmp_path / "out", (2, 3))


@given(*[st.tuples(st.integers(5, 9), st.integers(5, 9), st.integers(0, 5), st.integers(0, 5))] * 2)
def test_reframing_keeps_each_reading_on_its_ray(a, b):
    own, wanted = (Camera(width, height, 1, 1, cx, cy) for width, height, cx, cy in (a, b))
    codes = [(camera.rays() @ [1, 100, 5050]).astype(np.uint16) for camera in (own, wanted)]
    expected = np.where(np.isin(codes[1], codes[0]), codes[1], 0)
    assert np.array_equal(reframed(codes[0], own, wanted), expected)


_KILLED_AT_THE_THIRD_IMAGE = """
import os, sys
from passerby.cli.main import main
def hook(event, arguments):
    if event == "os.rename" and "000002" in arguments[0]:
        os.kill(os.getpid(), 9)
sys.addaudithook(hook)
main(sys.argv[1:])
"""


def test_after_kill_9_the_next_run_finishes(unlabelled, imported, tmp_path, passerby, contents):
    command = [sys.executable, "-c", _KILLED_AT_THE_THIRD_IMAGE, "import", unlabelled, tmp_path]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert len(open_recording(tmp_path)) == 2
    assert "half imported" in passerby("label", tmp_path, status=1)
    assert "other frames" in passerby("import", EXAMPLE / "depth/000001.png", tmp_path, status=1)
    passerby("import", unlabelled, tmp_path)
    assert contents(tmp_path) == contents(imported)


@pytest.mark.parametrize(
    "name", ["import.json", "camera.yaml", "000001.png", "frames.csv", "proposed.csv"]
)
def test_after_a_full_disk_the_next_run_finishes(
    unlabelled, imported, tmp_path, passerby, contents, monkeypatch, name
):
    def filling(write):
        def until_full(path, *arguments, **options):
            if path.name != name:
                return write(path, *arguments, **options)
            path.write_bytes(b"cut")
            raise OSError(errno.ENOSPC, "No space left on device")

        return until_full

    with monkeypatch.context() as patch:
        patch.setattr(importing, "write_depth", filling(importing.write_depth))
        patch.setattr(type(tmp_path), "write_text", filling(type(tmp_path).write_text))
        assert "make room" in passerby("import", unlabelled, tmp_path, status=1)
    passerby("import", unlabelled, tmp_path)
    assert contents(tmp_path) == contents(imported)


def test_a_place_that_the_pipeline_does_not_read_is_named(unlabelled, tmp_path, passerby):
    (tmp_path / ".dvc").mkdir()
    (tmp_path / "dvc.yaml").touch()
    said = passerby("import", unlabelled, tmp_path / "data/monday")
    assert f"move it to {tmp_path}/data/recordings/monday" in said

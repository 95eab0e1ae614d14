import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import EXAMPLE

from passerby.recordings.labels import Label, format_labels, read_labels


@pytest.fixture(scope="module")
def labelcloud():
    """One sitting: labelCloud is opened in a folder, used, and closed."""
    command = [sys.executable, Path(__file__).with_name("labelcloud_user.py")]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:

        def sit(folder, steps=""):
            print(json.dumps([str(folder), steps]), file=process.stdin, flush=True)
            answer = next(line for line in process.stdout if line.startswith("ANSWER"))
            return json.loads(answer.removeprefix("ANSWER"))

        yield sit


@pytest.fixture
def folder(recording, passerby):
    passerby("label", recording, "--to-labelcloud")
    return recording.with_name("monday-labelling")


@pytest.fixture
def proposed(recording):
    return read_labels(recording / "proposed.csv")


def labels(recording):
    return read_labels(recording / "labels.csv")


def test_labelcloud_shows_proposals_on_their_points_least_sure_first(folder, proposed, labelcloud):
    *seen, end = labelcloud(folder, "browse()")
    assert end == {"name": "end.pcd", "boxes": []}
    for view, (frame, people) in zip(seen, proposed.items(), strict=True):
        assert view["name"].endswith(f"frame-{frame}.pcd")
        assert [box[:4] for box in view["boxes"]] == [
            [p.posture, p.x, p.y, p.height] for p in people
        ]
        assert all(box[4] > 50 for box in view["boxes"])
    assert (folder / ".gitignore").read_text() == "*\n"


def test_only_frames_that_were_moved_on_from_count(
    recording, folder, proposed, labelcloud, passerby
):
    first, second, *_ = proposed
    shutil.copytree(folder, copy := folder.with_name("copy"), copy_function=shutil.copy)
    passerby("label", recording, "--from-labelcloud", "--folder", copy)
    labelcloud(folder)
    passerby("label", recording, "--from-labelcloud")
    assert labels(recording) == {}
    labelcloud(folder, "app.next_pcd()")
    for _ in range(2):
        assert f"moved on from: frame {second}." in passerby(
            "label", recording, "--from-labelcloud"
        )
        assert labels(recording) == {first: proposed[first]}
        labelcloud(folder)
    labelcloud(folder, "browse()")
    passerby("label", recording, "--from-labelcloud")
    assert labels(recording) == proposed
    assert read_labels(recording / "proposed.csv") == {}


def test_an_emptied_frame_is_nobody_and_a_new_box_a_person(
    recording, folder, proposed, labelcloud, passerby
):
    steps = """
while boxes.bboxes: boxes.delete_bbox(0)
app.next_pcd()
boxes.add_bbox(BBox(5.12345, -1, 0.7, 0.4, 0.4, 1.0)); boxes.set_classname("squatting")
"""
    labelcloud(folder, steps)
    assert "not been read back" in passerby("label", recording, "--to-labelcloud", status=1)
    passerby("label", recording, "--from-labelcloud")
    first, second, *_ = proposed
    added = Label(5.123, -1, 1.2, "squatting", None)
    assert labels(recording) == {first: [], second: [*proposed[second], added]}


def test_round_trips_change_no_byte_and_a_moved_person_keeps_id_and_occlusion(
    recording, labelcloud, passerby, contents
):
    truth = {
        frame: [replace(person, id=7 + k) for k, person in enumerate(people)]
        for frame, people in read_labels(EXAMPLE / "labels.csv").items()
    }
    text = format_labels(truth).replace("14.838", "14.83812345678").replace("1.796", "1.8")
    (recording / "labels.csv").write_text(text)
    folder, written = recording.with_name("monday-labelling"), []
    for _ in range(2):
        passerby("label", recording, "--to-labelcloud")
        written.append(contents(folder / "labels") | contents(folder / "pointclouds"))
        labelcloud(folder, "browse()")
        assert "nothing new" in passerby("label", recording, "--from-labelcloud")
        assert (recording / "labels.csv").read_text() == text
    assert written[0] == written[1]

    a, _, c, d = labels(recording)[0]
    steps = """
boxes.delete_bbox(1); boxes.set_active_bbox(1); boxes.set_center(7.9, 0.7, 0.704)
boxes.set_classname("other"); boxes.rotate_around_z(30); boxes.rotate_around_x(30)
"""
    labelcloud(folder, steps)
    passerby("label", recording, "--from-labelcloud")
    assert labels(recording)[0] == [a, replace(c, x=7.9, y=0.7, posture="other"), d]


@pytest.mark.parametrize("prefer", ["csv", "labelcloud"])
def test_a_stale_folder_never_overwrites_the_spreadsheet_unasked(
    recording, folder, proposed, labelcloud, passerby, prefer
):
    first, second, third, _ = proposed
    labelcloud(folder, "boxes.delete_bbox(0); browse()")
    typed = {frame: [Label(2, 0, 1.7, "standing", 0.5)] for frame in (first, second)}
    (recording / "labels.csv").write_text(format_labels(typed))
    said = passerby("label", recording, "--from-labelcloud", status=1)
    assert f"frame {first} changed both" in said
    assert labels(recording) == proposed | typed
    passerby("label", recording, "--from-labelcloud", "--prefer", prefer)
    chosen = proposed | typed | ({first: proposed[first][1:]} if prefer == "labelcloud" else {})
    assert labels(recording) == chosen

    del chosen[third]  # nor does what was read once come back
    (recording / "labels.csv").write_text(format_labels(chosen))
    passerby("label", recording, "--from-labelcloud")
    assert labels(recording) == chosen


def test_a_folder_of_other_frames_or_with_a_damaged_file_is_refused(
    recording, folder, labelcloud, passerby
):
    labelcloud(folder, "browse()")
    shutil.copy(recording / "depth/000001.png", recording / "depth/000002.png")
    assert "another image" in passerby("label", recording, "--from-labelcloud", status=1)
    (damaged := min(folder.glob("labels/0*"))).write_text('{"objects": [')
    assert f"{damaged}: damaged" in passerby("label", recording, "--from-labelcloud", status=1)
    assert labels(recording) == {}


def test_the_folder_is_never_among_recordings_or_over_other_files(recording, tmp_path, passerby):
    (tmp_path / "data/recordings").mkdir(parents=True)
    recording = recording.rename(tmp_path / "data/recordings/monday")
    for place in (recording / "work", recording.with_name("work"), tmp_path):
        passerby("label", recording, "--to-labelcloud", "--folder", place, status=1)
    passerby("label", recording, "--to-labelcloud")
    assert (tmp_path / "data/labelling/monday/config.ini").exists()
    assert list(recording.parent.iterdir()) == [recording]

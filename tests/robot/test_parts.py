"""The parts that need no running node."""

import json
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby.errors import PasserbyError
from passerby.people import Box, Person
from passerby.perception import Problem
from passerby.robot import heartbeat
from passerby.robot.heartbeat import State, beat, last_beat
from passerby.robot.outputs import Stage
from passerby.robot.settings import NodeSettings, load_settings
from passerby.robot.status import Status
from passerby.ros.messages import DETECTIONS, deserialize, header, serialize
from passerby.sensors.camera import Mount
from passerby.sensors.pose import Placement
from robot.rig import assert_same, loopback_environment, matrix, on_floor, optical_to_floor

SILENT = Problem("no_frames", "no frames.", True)


@given(
    st.builds(Mount, st.floats(0.1, 3), st.floats(-90, 90), st.floats(-180, 180)),
    st.tuples(*[st.floats(-8, 8)] * 3),
    st.floats(-180, 180),
    st.sampled_from(["", "head"]),
)
def test_a_box_comes_back_from_any_frame(mount, center, yaw_deg, frame_id):
    to_frame = matrix((0.1, 0.2, 0.3), (1, 2, 3, 4))
    box = {"center": center, "size": (0.3, 0.5, 1.7), "yaw_deg": yaw_deg}
    person = Person(*center[:2], 1.7, "standing", 0.9, Box(**box))
    stage = Stage.of(header(1, "").stamp, Placement(frame_id, to_frame), mount, "floor")
    message = deserialize(serialize(stage.detections([person])), DETECTIONS)
    assert message.header.frame_id == (frame_id or "floor")
    to_floor = optical_to_floor(mount) @ np.linalg.inv(to_frame) if frame_id else np.eye(4)
    assert_same(on_floor(message, to_floor), [{"posture": "standing", "score": 0.9, "box": box}])


@given(st.lists(st.tuples(st.floats(0.001, 3), st.sampled_from([None, *State][:-1])), max_size=30))
def test_it_is_working_only_soon_after_an_answer_and_else_says_why(events):
    status, now, answered = Status(0), 0, -np.inf
    for gap, outcome in events:
        now += gap
        if outcome is State.WORKING:
            status.note(outcome, [], now, now)
            answered = now
        elif outcome:
            status.note(outcome, [Problem(outcome, "unfit.", True)], now, now)
        report = status.report(now, SILENT)
        if report.state is State.WORKING:
            assert now - answered <= 2
        else:
            assert report.level > 0
            assert report.problems
            assert answered < now


def test_one_bad_frame_is_a_warning_that_passes():
    status = Status(0)
    status.note(State.WORKING, [], 10, 10)
    status.note(State.BLIND, [Problem("bad_message", "bad.", True)], 10.03, 10.03)
    report = status.report(10.04, SILENT)
    assert (report.state, report.level, report.message) == (State.WORKING, 1, "bad.")
    for now in (11, 12, 13):
        status.note(State.WORKING, [], now, now)
    assert status.report(13, SILENT).level == 0


@pytest.mark.parametrize("age_s", [6, -1000])  # a hung node, and a file from before a reboot
def test_a_stale_heartbeat_is_down(tmp_path, monkeypatch, age_s):
    path = tmp_path / "beat"
    monkeypatch.setenv("PASSERBY_HEARTBEAT", str(path))
    monkeypatch.setattr(heartbeat, "time", SimpleNamespace(monotonic=lambda: 5000))
    beat(State.WORKING, "fine.")
    assert last_beat() == (State.WORKING, "fine.")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"clock_s": 5000 - age_s}))
    assert last_beat()[0] is State.DOWN
    for junk in ("", "[]", '{"state": "working"}'):
        path.write_text(junk)
        assert last_beat()[0] is State.DOWN


def test_a_beat_never_waits_for_the_disk_and_leaves_one_file(tmp_path, monkeypatch):
    monkeypatch.delattr("os.fsync")
    monkeypatch.setenv("PASSERBY_HEARTBEAT", str(tmp_path / "new/beat"))
    beat(State.WAITING, "no frames.")
    beat(State.WORKING, "fine.")
    monkeypatch.setenv("PASSERBY_HEARTBEAT", str(tmp_path / "new"))
    with pytest.raises(PasserbyError, match="cannot write the heartbeat"):
        beat(State.WORKING, "fine.")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["beat", "new"]


def without(libraries, tmp_path, *arguments):
    block = f"import sys; sys.modules.update(dict.fromkeys({libraries}))"
    program = f"{block}; from passerby.cli.main import main; sys.exit(main())"
    with ExitStack() as stack:
        environment = loopback_environment(stack, tmp_path)
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


def test_health_needs_no_library_and_run_names_the_missing_one(tmp_path):
    libraries = ["numpy", "pydantic", "yaml", "cyclonedds"]
    assert without(libraries, tmp_path, "health").stdout.startswith("down: ")
    done = without(["cyclonedds"], tmp_path, "run")
    assert done.returncode == 1
    assert done.stderr.endswith("Install passerby[ros].\n")


def test_options_replace_the_file_whose_paths_start_from_its_folder(tmp_path):
    path = tmp_path / "node.yaml"
    path.write_text("# topic: /depth\n\n")
    assert load_settings(path) == NodeSettings()
    path.write_text("model: mine.onnx\ncamera: kinect2\ntopic: /a\nmin_score: 0.5\ntrack: true\n")
    assert load_settings(path, topic="/b", track=False, min_score=None) == NodeSettings(
        model=tmp_path / "mine.onnx", camera="kinect2", topic="/b", min_score=0.5, track=False
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("topik: /a", "topik is unknown"),
        ("name: my node", "name is 'my node'"),
        ("mount: {height_m: 120, pitch_deg: 0}", "mount.height_m is 120"),
        (None, "No such file"),
    ],
)
def test_bad_settings_are_refused(tmp_path, text, cause):
    if text:
        (tmp_path / "node.yaml").write_text(text)
    with pytest.raises(PasserbyError, match=f"node.yaml: {cause}"):
        load_settings(tmp_path / "node.yaml")

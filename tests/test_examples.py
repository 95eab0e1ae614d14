"""The Kinect2 examples, against a stand-in with pylibfreenect2's interface."""

import runpy
import sys
import time
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT, example

import passerby
from passerby import Detector, PasserbyError, Pose, RecordingWriter
from passerby.recordings import writer
from passerby.recordings.opening import open_recording

FRAME = example().frame(3)
CAMERA = example().camera


class Kinect2:
    """The driver, the device and the listener in one. Ctrl-C comes after `frames` frames."""

    def __init__(self, frames, devices=1):
        self.left, self.devices, self.state, self.buffer = frames, devices, "found", None
        self.sending = True

    def enumerateDevices(self):
        return self.devices

    def openDefaultDevice(self):
        return self

    def setIrAndDepthFrameListener(self, listener):
        self.state = "listening"

    def startStreams(self, rgb, depth):
        assert (self.state, depth) == ("listening", True)
        self.state = "started"

    def getIrCameraParams(self):
        assert self.state == "started"
        k1, k2, p1, _, k3, *_ = CAMERA.lens()
        lens = {"k1": k1, "k2": k2, "k3": k3, "p1": p1, "p2": 1e-4}
        return SimpleNamespace(fx=CAMERA.fx, fy=CAMERA.fy, cx=511 - CAMERA.cx, cy=CAMERA.cy, **lens)

    def hasNewFrame(self):
        if not self.left:
            raise KeyboardInterrupt
        return self.sending

    def waitForNewFrame(self):
        assert self.buffer is None, "the last frame was not released"
        self.left -= 1
        self.buffer = np.ascontiguousarray(FRAME.depth[:, ::-1], np.float32)
        self.buffer[self.buffer == 0] = np.nan
        return {"depth": SimpleNamespace(asarray=lambda: self.buffer)}

    def release(self, frames):
        self.buffer[:], self.buffer = 1234, None  # the driver uses the memory again

    def stop(self):
        self.state = "stopped"

    def close(self):
        assert self.state == "stopped"
        self.state = "closed"


@pytest.fixture
def run(monkeypatch):
    def run(script, kinect, *arguments):
        binding = SimpleNamespace(
            Freenect2=lambda: kinect,
            SyncMultiFrameListener=lambda types: kinect,
            FrameType=SimpleNamespace(Depth=4),
        )
        monkeypatch.setitem(sys.modules, "pylibfreenect2", binding)
        monkeypatch.syspath_prepend(ROOT / "examples")
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        try:
            runpy.run_path(str(ROOT / "examples" / script), run_name="__main__")
        finally:
            sys.modules.pop("kinect2", None)

    return run


def test_tracking_prints_the_detectors_people_on_the_right_side(run, capsys):
    run("kinect2_track.py", kinect := Kinect2(4))
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), kinect.state) == (4, "closed")
    places = [complex(*map(float, p.split("(")[1][:-1].split(","))) for p in lines[-1].split("; ")]
    sure = [person for person in Detector(CAMERA)(FRAME.depth) if person.score > 0.99]
    assert any(abs(person.y) > 0.5 for person in sure)
    for person in sure:
        assert min(abs(place - complex(person.x, person.y)) for place in places) < 0.15


def test_a_recording_is_unmirrored_stamped_and_unlabelled(run, tmp_path):
    run("kinect2_record.py", kinect := Kinect2(3), tmp_path / "walk")
    recording = open_recording(tmp_path / "walk")
    assert (len(recording), list(recording.labelled()), kinect.state) == (3, [], "closed")
    assert (recording.camera.cx, recording.camera.lens()[3]) == pytest.approx((CAMERA.cx, -1e-4))
    for frame in recording:
        assert np.array_equal(frame.depth, FRAME.depth)
        assert frame.stamp == pytest.approx(time.time(), abs=600)


def test_ctrl_c_in_the_middle_of_an_image_keeps_the_whole_ones(run, tmp_path, monkeypatch):
    write = writer.write_depth

    def interrupted(path, depth):
        if path.stem == "000002":
            path.write_bytes(b"\x89PNG")
            raise KeyboardInterrupt
        write(path, depth)

    monkeypatch.setattr(writer, "write_depth", interrupted)
    run("kinect2_record.py", Kinect2(9), tmp_path)
    assert [frame.number for frame in passerby.open_source(tmp_path)] == [0, 1]


def test_an_earlier_recording_is_never_overwritten(run, tmp_path):
    run("kinect2_record.py", Kinect2(2), tmp_path)
    with pytest.raises(SystemExit, match="not empty"):
        run("kinect2_record.py", Kinect2(1), tmp_path)
    assert len(open_recording(tmp_path)) == 2


def test_a_missing_or_silent_camera_is_named(run, monkeypatch):
    with pytest.raises(SystemExit, match="no Kinect2"):
        run("kinect2_track.py", Kinect2(1, devices=0))
    silent = Kinect2(1)
    silent.sending = False
    monkeypatch.setattr(time, "monotonic", count().__next__)
    with pytest.raises(SystemExit, match="sends no frames"):
        run("kinect2_track.py", silent)


def test_the_writer_keeps_odometry_and_refuses_float_depth(tmp_path):
    with RecordingWriter(tmp_path, CAMERA) as recording:
        recording.add(FRAME.depth, 1.5, Pose(1, -2, 90), labels=[])
        recording.add(FRAME.depth)
        with pytest.raises(PasserbyError, match="uint16"):
            recording.add(FRAME.depth / 1000)
    written = open_recording(tmp_path)
    assert [(f.stamp, f.odometry) for f in written] == [(1.5, Pose(1, -2, 90)), (None, None)]
    assert [(frame.number, labels) for frame, labels in written.labelled()] == [(0, [])]


def test_every_public_name_can_be_imported():
    assert [getattr(passerby, name).__name__ for name in passerby.__all__] == passerby.__all__

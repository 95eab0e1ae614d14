import numpy as np
import pytest

from passerby import Camera, Mount
from passerby.recordings.folder import write_recording
from passerby.recordings.labels import Label
from passerby.recordings.opening import open_recording

CAMERA = Camera(8, 6, 10, 10, 4, 3, mount=Mount(1))
DEPTHS = np.random.default_rng(0).integers(0, 65536, (3, 6, 8), np.uint16)
PERSON = Label(2, 0, 1.5, "standing", 0)


def test_round_trip_keeps_every_bit(tmp_path):
    write_recording(tmp_path / "r", CAMERA, [(depth, [PERSON]) for depth in DEPTHS])
    frames, labels = zip(*open_recording(tmp_path / "r").labelled(), strict=True)
    assert np.array_equal([frame.depth for frame in frames], DEPTHS)
    assert labels == ([PERSON],) * 3


def test_a_frame_with_no_row_is_not_a_negative(tmp_path):
    write_recording(tmp_path / "r", CAMERA, [(depth, []) for depth in DEPTHS])
    (tmp_path / "r/labels.csv").write_text("frame,x,y,height,posture,occlusion\n1,,,,,\n")
    assert [frame.number for frame, _ in open_recording(tmp_path / "r").labelled()] == [1]


def test_an_interrupted_write_leaves_the_old_recording(tmp_path):
    def interrupted():
        yield DEPTHS[0], []
        raise KeyboardInterrupt

    write_recording(tmp_path / "r", CAMERA, [(depth, []) for depth in DEPTHS])
    with pytest.raises(KeyboardInterrupt):
        write_recording(tmp_path / "r", CAMERA, interrupted())
    assert [path.name for path in tmp_path.iterdir()] == ["r"]
    assert len(open_recording(tmp_path / "r")) == 3

"""Depth images and arrays, alone and in folders."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from passerby import Camera, Mount, PasserbyError
from passerby.recordings.folder import write_recording
from passerby.recordings.opening import open_recording, open_source
from passerby.sensors.pose import Pose

DEPTH = np.random.default_rng(0).integers(500, 4000, (6, 8), np.uint16)
CAMERA = Camera(8, 6, 10, 10, 4, 3, depth_unit_m=0.0005, mount=Mount(1))


def image(array):
    return lambda path: Image.fromarray(array).save(path)


def npy(array):
    return lambda path: np.save(path, array)


def content(data):
    return lambda path: path.write_bytes(data)


def save_all(folder, names):
    for index, name in enumerate(names):
        (folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(DEPTH + index).save(folder / name)


def order(source):
    return [int(frame.depth[0, 0]) - int(DEPTH[0, 0]) for frame in source]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.PNG", image(DEPTH)),
        ("a.tif", image(DEPTH.astype(">u2"))),
        ("a.tiff", image(DEPTH.astype(np.float32) / 1000)),
        ("a.pgm", content(b"P5 8 6 65535\n" + DEPTH.astype(">u2").tobytes())),
        ("a.pgm", content(b"P5 8 6 4095\n" + DEPTH.astype(">u2").tobytes())),
        ("a.pgm", content(f"P2 8 6 4095\n{' '.join(map(str, DEPTH.ravel()))}\n".encode())),
        ("a.npy", npy(np.asfortranarray(DEPTH.astype(">u2")))),
        ("a.npy", npy(DEPTH.astype(np.int64)[..., None])),
        ("a.npy", npy(DEPTH / 1000)),
        ("a.npy", npy(DEPTH.astype(np.float32)[None])),
    ],
)
def test_every_form_gives_the_same_millimetres(tmp_path, name, save):
    save(tmp_path / name)
    (frame,) = open_source(tmp_path / name)
    assert (frame.depth.dtype, frame.unit_m) == (np.uint16, 0.001)
    assert np.array_equal(frame.depth, DEPTH)


def header_only(shape):
    file = io.BytesIO()
    header = {"descr": "<u2", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return content(file.getvalue())


@pytest.mark.parametrize(
    ("name", "save", "cause"),
    [
        ("a.npy", npy(np.array([{}])), "not a whole array"),
        ("a.npy", content(pickle.dumps(DEPTH)), "not a whole array"),
        ("a.npy", content(b""), "not a whole array"),
        ("a.npy", header_only((10**6, 4000, 4000)), "not a whole array"),
        ("a.npy", npy(np.ones((6, 8, 3), np.float32)), "is not depth"),
        ("a.npy", npy(np.ones((6, 8), np.uint8)), "is not depth"),
        ("a.npy", npy(np.ones((2, 5000), np.uint16)), "4096"),
        ("a.npy", npy(np.full((6, 8), 70_000)), "not 16-bit"),
        ("a.pgm", content(b"P5 5000 5000 65535\n"), "4096"),
        ("a.pgm", content(b"P5 90000 90000 65535\n"), "4096"),
        ("a.pgm", content(b"P5 8 6 4095\n12"), "damaged"),
        ("a.jpg", content(b""), "unknown format"),
    ],
)
def test_what_is_not_depth_is_refused(tmp_path, name, save, cause):
    save(tmp_path / name)
    with pytest.raises(PasserbyError, match=f"{name}: .*{cause}"):
        list(open_source(tmp_path / name))


def test_a_stack_is_a_sequence_that_can_be_read_twice(tmp_path):
    np.save(tmp_path / "a.npy", [DEPTH, DEPTH + 1, DEPTH + 2])
    source = open_source(str(tmp_path / "a.npy"))
    assert (len(source), order(source), order(source)) == (3, [0, 1, 2], [0, 1, 2])


@pytest.mark.parametrize(
    ("names", "numbers", "stamps"),
    [
        (["d2.png", "D10.png", "d100.png"], [0, 1, 2], [None] * 3),
        (["7.png", "12.png"], [7, 12], [None] * 2),
        (["9.25.png", "9.5.png", "10.0.png"], [0, 1, 2], [9.25, 9.5, 10]),
        (
            ["1403636579500000000.png", "1403636580000000000.png"],
            [0, 1],
            [1403636579.5, 1403636580],
        ),
    ],
)
def test_names_give_the_order_the_numbers_and_the_stamps(tmp_path, names, numbers, stamps):
    save_all(tmp_path, names)
    source = open_source(tmp_path)
    assert order(source) == list(range(len(names)))
    assert [(frame.number, frame.stamp) for frame in source] == [*zip(numbers, stamps, strict=True)]


def test_colour_images_beside_the_depth_are_left_out_with_a_note(tmp_path):
    save_all(tmp_path, ["0.depth.png", "1.depth.png", "0.color.png", "1.color.png", "._0.png"])
    source = open_source(tmp_path)
    assert order(source) == [0, 1]
    assert "0.color.png" in source.notes[0]


@pytest.fixture
def tum(tmp_path):
    save_all(tmp_path, ["depth/1.5.png", "depth/2.5.png"])
    (tmp_path / "depth.txt").write_text("# depth maps\n1.5 depth/1.5.png\n2.5 depth/2.5.png\n")
    return tmp_path


@pytest.mark.parametrize("part", ["", "depth", "depth/1.5.png"])
def test_tums_layout_has_5000_to_the_metre(tum, part):
    frame = next(iter(open_source(tum / part)))
    assert (frame.stamp, frame.unit_m, frame.camera.fx) == (1.5, 0.0002, 525)


def test_tums_unit_is_replaced_only_by_a_stated_one(tum):
    stated = replace(CAMERA, depth_unit_m=0.001).to_yaml()
    for name, text, unit_m in [
        ("mine.yaml", stated, 0.001),
        ("mine.yaml", stated.replace("depth_unit_m: 0.001\n", ""), 0.0002),
        ("camera.yaml", stated.replace("depth_unit_m: 0.001\n", ""), 0.0002),
    ]:
        (tum / name).write_text(text)
        frame = next(iter(open_source(tum, tum / name if name == "mine.yaml" else None)))
        assert (frame.unit_m, frame.camera.fx) == (unit_m, 10)


@pytest.mark.parametrize(("line", "cause"), [("a.png", "not a stamp"), ("1 ../a.png", "outside")])
def test_a_bad_line_of_tums_index_is_named(tum, line, cause):
    (tum / "depth.txt").write_text(f"# depth maps\n{line}\n")
    with pytest.raises(PasserbyError, match=f"line 2.*{cause}"):
        open_source(tum)


@pytest.fixture
def recording(tmp_path):
    write_recording(tmp_path / "r", CAMERA, [(DEPTH, [])] * 2)
    return tmp_path / "r"


@pytest.mark.parametrize(("preset", "focal"), [("kinect2", 365.456), ("TUM", 525)])
def test_a_preset_keeps_a_recordings_mount_and_unit(recording, preset, focal):
    camera = next(iter(open_source(recording, preset))).camera
    assert (camera.fx, camera.mount, camera.depth_unit_m) == (focal, Mount(1), 0.0005)


def test_an_unknown_preset_lists_the_known(recording):
    with pytest.raises(PasserbyError, match="kinect2, kinect1"):
        open_source(recording, "kinect3")


def test_a_cameras_unit_never_rescales_float_metres(tmp_path):
    np.save(tmp_path / "a.npy", DEPTH / 1000)
    (tmp_path / "camera.yaml").write_text(CAMERA.to_yaml())
    for camera in (None, "tum", tmp_path / "camera.yaml"):
        (frame,) = open_source(tmp_path / "a.npy", camera)
        assert np.allclose(frame.depth * frame.unit_m, DEPTH / 1000)


def test_a_unit_holds_without_a_camera(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[5000, 65535, 0, 5, 5]], np.uint16))
    (frame,) = open_source(tmp_path / "a.npy", depth_unit_m=0.0002)
    assert (frame.depth * frame.unit_m).tolist() == [[1, 0, 0, 0.001, 0.001]]


def test_mirroring_negates_x_and_nothing_else(recording):
    (recording / "camera.yaml").write_text(
        replace(CAMERA, distortion=(0.1, 0, 0.01, 0.02)).to_yaml()
    )
    stored, flipped = (next(iter(open_source(recording, mirrored=one))) for one in (False, True))
    before, after = (frame.camera.rays() * frame.depth[..., None] for frame in (stored, flipped))
    assert np.allclose(after[:, ::-1], before * [-1, 1, 1], atol=0.01)


def test_the_frame_table_gives_stamps_and_odometry(recording):
    (recording / "frames.csv").write_text("frame,stamp,x,y,yaw_deg\n0,1.5,2,3,90\n1,,,,\n")
    for frames in (open_source(recording), open_recording(recording)):
        assert [(f.stamp, f.odometry) for f in frames] == [(1.5, Pose(2, 3, 90)), (None, None)]


@pytest.mark.parametrize(
    ("rows", "cause"), [("0,1,2,,", "half a pose"), ("0,x", "'x'"), ("0,1\n0,2", "again")]
)
def test_a_bad_row_of_the_frame_table_is_named(recording, rows, cause):
    (recording / "frames.csv").write_text(f"frame,stamp,x,y,yaw_deg\n{rows}\n")
    with pytest.raises(PasserbyError, match=rf"frames\.csv, row .*{cause}"):
        open_source(recording)


def test_a_stray_image_does_not_renumber_a_recording(recording):
    save_all(recording, ["depth/000000 copy.png"])
    with pytest.raises(PasserbyError, match="not named by a frame number"):
        open_source(recording)

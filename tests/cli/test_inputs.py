"""However a frame is stored, `detect` finds the people of its recording."""

from dataclasses import replace

import numpy as np
import pytest
from bags import START, image, write_bag
from PIL import Image
from pypcd4 import PointCloud
from support import EXAMPLE, edit_yaml, example

from passerby import Detector, Mount
from passerby.pictures.depth import Painter

CAMERA, DEPTH = example().camera, example().frame(0).depth
MOUNT = f"{CAMERA.mount.height_m},{CAMERA.mount.pitch_deg},{CAMERA.mount.roll_deg}"
SURE = [(person.x, person.y) for person in Detector(CAMERA, min_score=0.99)(DEPTH)]


def assert_finds_the_people(result, within_m):
    status, lines, messages = result
    assert status == 0, messages
    found = np.array([(person["x"], person["y"]) for person in lines[0]["people"]])
    assert np.linalg.norm(np.array(SURE)[:, None] - found, axis=-1).min(axis=1).max() < within_m


@pytest.mark.parametrize(
    ("array", "options"),
    [
        (DEPTH, []),
        (DEPTH / 1000, []),
        (DEPTH / 10, ["--depth-unit", 0.01, "--no-mirrored"]),
        (DEPTH * np.uint16(2), ["--depth-unit", 0.0005]),
    ],
)
def test_an_array_with_a_preset_and_a_mount(detect, tmp_path, array, options):
    np.save(tmp_path / "frame.npy", array)
    result = detect(tmp_path / "frame.npy", "--camera", "kinect2", "--mount", MOUNT, *options)
    assert_finds_the_people(result, 0.002)


def test_libfreenect2s_frames_are_never_silently_mirrored(detect, tmp_path):
    np.save(tmp_path / "frame.npy", DEPTH[:, ::-1].astype(np.float32))
    arguments = tmp_path / "frame.npy", "--camera", "kinect2", "--mount", MOUNT
    status, lines, message = detect(*arguments)
    assert (status, lines) == (1, [])
    assert "--mirrored" in message
    assert_finds_the_people(detect(*arguments, "--mirrored"), 0.08)


def test_a_bags_float_metres_are_never_rescaled(detect, tmp_path):
    message = image((DEPTH / 1000).astype(np.float32))
    bag = write_bag(tmp_path / "run", [("/depth/image", START, message)])
    (tmp_path / "fine.yaml").write_text(replace(CAMERA, depth_unit_m=0.0002).to_yaml())
    result = detect(bag, "--camera", tmp_path / "fine.yaml")
    assert_finds_the_people(result, 0.002)
    assert "Topic: /depth/image" in result[2]
    assert "Leave out --depth-unit" in detect(bag, "--depth-unit", 0.0002)[2]


def test_a_cloud_needs_no_options(detect, tmp_path):
    points = (CAMERA.rays() * DEPTH[..., None] / 1000)[DEPTH > 0]
    PointCloud.from_xyz_points(points).save(tmp_path / "frame.pcd")
    result = detect(tmp_path / "frame.pcd", "--picture", tmp_path / "people.png")
    assert_finds_the_people(result, 0.1)
    assert "fitted to the cloud" in result[2]


def test_it_says_where_the_mount_came_from(detect, recording):
    assert "as stated" in detect(recording, "--camera", "kinect2")[2]
    edit_yaml(recording / "camera.yaml", {"mount": None})
    result = detect(recording / "depth/000000.png")
    assert_finds_the_people(result, 0.1)
    assert "fitted to the floor" in result[2]


def test_tracks_keep_their_ids(detect, tmp_path):
    noise = np.random.default_rng(0).integers(0, 3, (6, *DEPTH.shape), np.uint16)
    np.save(tmp_path / "stack.npy", DEPTH + noise * (DEPTH > 0))
    _, lines, _ = detect(tmp_path / "stack.npy", "--camera", EXAMPLE / "camera.yaml", "--track")
    before, after = (min(line["people"], key=lambda person: person["x"]) for line in lines[-2:])
    assert before["id"] == after["id"]
    assert list(after)[-3:] == ["id", "velocity", "unseen_s"]


@pytest.mark.parametrize(
    "option", [["--mount", "1.2"], ["--mount", "a,b"], ["--depth-unit", "5000"]]
)
def test_a_bad_option_shows_a_good_one(detect, capsys, option):
    with pytest.raises(SystemExit, match="2"):
        detect(EXAMPLE, *option)
    assert option[0] in capsys.readouterr().err


def test_a_picture_is_never_put_among_a_folders_frames(detect, tmp_path):
    Image.fromarray(DEPTH).save(tmp_path / "a.png")
    status, _, message = detect(tmp_path, "--camera", "kinect2", "--picture", tmp_path / "b.png")
    assert status == 1
    assert "elsewhere" in message


def test_a_camera_on_its_side_is_drawn_upright():
    upright = replace(CAMERA, distortion=(), mount=Mount(1.2, 5))
    on_its_side = replace(
        upright, width=424, height=512, cx=upright.cy, cy=511 - upright.cx, mount=Mount(1.2, 5, 90)
    )
    people = Detector(upright, min_score=0)(DEPTH)
    expected = np.asarray(Painter(upright)(DEPTH, people, ""))
    paint = Painter(upright)
    paint.use(on_its_side)
    assert (np.asarray(paint(np.rot90(DEPTH), people, "")) == expected).mean() > 0.999

import csv
import shutil

import numpy as np
import pytest
from PIL import Image
from support import EXAMPLE, edit_yaml, example

from passerby.cli.inspect import CHECKED_FRAMES
from passerby.cli.main import main

DEPTH = example().frame(0).depth


def test_real_files_are_read_as_expected(inspect, real_data):
    with (real_data / "formats/expected.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        ambiguous = sum(other["file"] == row["file"] for other in rows) > 1
        topic = ["--topic", row["topic"]] if ambiguous else []
        report = inspect(real_data / "formats" / row["file"], *topic)
        assert (report["topic"] or "").lstrip("/") == row["topic"].lstrip("/")
        for key in ("kind", "frames", "width", "height"):
            assert str(report[key]) == row[key], row["file"]
        assert report["median_range_m"] == pytest.approx(float(row["median_range_m"]), abs=6e-4)


def test_a_real_lidar_is_refused_with_the_reason(inspect, detect, real_data):
    path = real_data / "formats/ouster_ros1_profile.mcap"
    status, lines, message = detect(path)
    assert (status, lines) == (1, [])
    assert "spinning lidar" in message
    assert "spinning lidar" in inspect(path)["problems"][0]


def test_a_good_recording_has_no_problems(inspect):
    report = inspect(EXAMPLE)
    assert (report["kind"], report["frames"], report["width"]) == ("depth", 4, 512)
    assert report["median_range_m"] == pytest.approx(np.median(DEPTH[DEPTH > 0]) / 1000)
    assert report["mount"]["height_m"] == pytest.approx(example().camera.mount.height_m, abs=0.01)
    assert (report["problems"], report["fit"]) == ([], True)


def camera_with(**changes):
    return lambda folder: edit_yaml(folder / "camera.yaml", changes)


def every_image(depth, count):
    def spoil(folder):
        Image.fromarray(depth).save(folder / "depth/000000.png")
        for number in range(1, count):
            shutil.copy(folder / "depth/000000.png", folder / f"depth/{number:06}.png")

    return spoil


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (camera_with(depth_unit_m=0.005), "wrong_unit"),
        (camera_with(mount={"height_m": 2.2, "pitch_deg": 5}), "wrong_mount"),
        (camera_with(image_width=640, image_height=480), "wrong_resolution"),
        (lambda folder: (folder / "camera.yaml").unlink(), "no_intrinsics"),
        (every_image(np.zeros_like(DEPTH), 4), "empty"),
        (every_image(DEPTH, 70), "frozen"),
        (lambda folder: (folder / "depth/000002.png").write_bytes(b""), "unreadable"),
    ],
)
def test_inspect_names_what_stops_detect(inspect, detect, recording, spoil, code):
    spoil(recording)
    report = inspect(recording)
    status, _, messages = detect(recording)
    assert (report["fit"], status) == (False, 1)
    assert report["problems"][report["problem_codes"].index(code)] in messages


def test_floats_that_may_be_mirrored_are_a_problem_until_the_user_says(inspect, tmp_path):
    np.save(tmp_path / "frame.npy", DEPTH.astype(np.float32))
    arguments = tmp_path / "frame.npy", "--camera", EXAMPLE / "camera.yaml"
    assert inspect(*arguments)["problem_codes"] == ["maybe_mirrored"]
    assert inspect(*arguments, "--no-mirrored")["fit"]


def test_only_the_start_of_a_long_input_is_read(inspect, tmp_path):
    for number in range(1000):
        if number < CHECKED_FRAMES * 2:
            np.save(tmp_path / f"{number}.npy", np.full((6, 8), 1000 + number, np.uint16))
        else:
            (tmp_path / f"{number}.npy").touch()
    report = inspect(tmp_path)
    assert (report["frames"], report["problem_codes"]) == (1000, ["no_intrinsics"])


def test_the_plain_form_tells_the_same(inspect, recording, capsys):
    edit_yaml(recording / "camera.yaml", {"depth_unit_m": 0.005})
    report = inspect(recording)
    assert main(["inspect", str(recording)]) == 0
    text = capsys.readouterr().out
    assert "512×424" in text
    assert report["problems"][0] in text
    assert text.endswith("Not fit for detection.\n")


def test_a_camera_that_starts_slowly_is_not_called_empty(inspect, recording):
    every_image(np.zeros_like(DEPTH), CHECKED_FRAMES + 5)(recording)
    Image.fromarray(DEPTH).save(recording / "depth/000200.png")
    assert inspect(recording)["fit"]

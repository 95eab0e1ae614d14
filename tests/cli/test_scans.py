"""`detect` and `inspect` on one laser's scans."""

import cmath
import csv
import math

import bags
import numpy as np
import pytest
from PIL import Image
from walkabout import FRONT, REAR, Lidar

from passerby import LaserDetector, open_source
from passerby.model import BUNDLED

LIDAR, PERSON = Lidar("laser"), 2 + 1j


def write(path, change=lambda scan, step: None, link=None, steps=6):
    messages = [("/tf_static", bags.START, link)] if link else []
    for step in range(steps):
        scan = LIDAR.scan([PERSON], bags.START + step / 10)
        change(scan, step)
        messages.append(("/scan", bags.START + step / 10, scan))
    return bags.write_bag(path, messages, "mcap-zstd")


def place(person):
    return complex(person["x"], person["y"])


def test_a_bag_a_recording_and_a_log_give_the_same_person(detect, inspect, tmp_path):
    bag = write(tmp_path / "scans")
    ranges = " ".join(map(str, Lidar("laser", sweep_deg=180).scan([PERSON]).ranges))
    (tmp_path / "run.log").write_text(f"FLASER 360 {ranges} 0 0 0 0 0 0 1.5 robot 1.5\n")
    for path in (bag, tmp_path, tmp_path / "run.log"):
        status, lines, _ = detect(path)
        assert status == 0
        (person,) = lines[0]["people"]
        assert abs(place(person) - PERSON) < 0.15
        assert (person["height"], person["posture"]) == (None, "unknown")
        assert inspect(path)["fit"]


def test_the_model_the_score_and_the_picture(detect, tmp_path):
    bag, picture = write(tmp_path / "scans"), tmp_path / "scans.gif"
    assert detect(bag, "--model", BUNDLED / "laser.onnx")[1] == detect(bag)[1]
    assert "Give one for laser" in detect(bag, "--model", BUNDLED / "depth.onnx")[2]
    assert not detect(bag, "--min-score", 1)[1][0]["people"]
    assert detect(bag, "--track", "--picture", picture)[0] == 0
    with Image.open(picture) as film:
        assert film.n_frames == 6
        red, green, _ = np.asarray(film.convert("RGB"), int).transpose(2, 0, 1)
    rows, columns = np.nonzero(green - red > 100)
    assert rows.max() < film.height / 2, "the person is ahead"
    assert columns.max() < film.width / 2, "and to the left"


@pytest.mark.parametrize(
    "option",
    ["--camera=kinect2", "--mount=1,5", "--depth-unit=0.001", "--mirrored", "--lasers=/scan"],
)
def test_options_that_mean_nothing_are_refused(detect, tmp_path, option):
    status, lines, message = detect(write(tmp_path / "scans"), option)
    assert (status, lines) == (1, [])
    assert f"leave out {option.partition('=')[0]}" in message.lower()


def scaled(factor):
    def change(scan, _):
        scan.ranges, scan.range_max = scan.ranges * factor, scan.range_max * factor

    return change


@pytest.mark.parametrize(
    ("change", "link", "code", "words"),
    [
        (lambda scan, _: scan.ranges.fill(np.inf), None, "empty", "uncovered"),
        (lambda scan, _: setattr(scan, "angle_increment", 0.5), None, "wrong_angles", "radians"),
        (lambda scan, _: setattr(scan, "angle_increment", 0.0), None, "wrong_angles", "radians"),
        (scaled(1000), None, "wrong_unit", "millimetres"),
        (scaled(100), None, "wrong_unit", "centimetres"),
        (scaled(1), LIDAR.link(pitch_deg=30), "not_level", "30°"),
    ],
)
def test_both_commands_name_what_is_unfit(detect, inspect, tmp_path, change, link, code, words):
    bag = write(tmp_path / "scans", change, link)
    report, (status, _, message) = inspect(bag), detect(bag)
    assert (report["fit"], report["problem_codes"], status) == (False, [code], 1)
    assert words in report["problems"][0]
    assert report["problems"][0] in message


def test_a_frozen_stream_is_only_a_warning(detect, inspect, tmp_path):
    same = LIDAR.scan([PERSON]).ranges
    bag = write(tmp_path / "scans", lambda scan, _: setattr(scan, "ranges", same), steps=20)
    report, (status, lines, message) = inspect(bag), detect(bag)
    assert (report["fit"], report["problem_codes"], status) == (True, ["frozen"], 0)
    assert message.count("may be frozen") == 1
    assert all(line["people"] for line in lines)


def test_a_blind_scan_says_so(detect, tmp_path):
    bag = write(tmp_path / "scans", lambda scan, step: step == 2 and scan.ranges.fill(0))
    status, lines, _ = detect(bag)
    assert status == 0
    assert [line["frame"] for line in lines if line.get("blind")] == [2]


def test_bad_messages_are_counted_in_one_note(detect, tmp_path):
    def spoil(scan, step):
        scan.angle_min = math.nan if step in (0, 3) else scan.angle_min

    status, lines, message = detect(write(tmp_path / "scans", spoil))
    assert (status, len(lines)) == (0, 4)
    assert message.count("left out") == message.count("left out 2") == 1


@pytest.mark.parametrize("lead", [FRONT, REAR], ids=["upright", "upside down"])
def test_whoever_stands_stays_still_while_the_robot_turns(detect, tmp_path, lead):
    messages = [("/tf_static", bags.START, lidar.link()) for lidar in (FRONT, REAR)]
    for step in range(50):
        time, robot = bags.START + step / 10, (-0.02 * step + 0j, 6 * step)
        odometry = bags.tf("odom", "base_footprint", (robot[0].real, 0, 0), (robot[1], 0, 0), time)
        messages.append(("/tf", time, odometry))
        messages += [
            (one.topic, time, one.scan([PERSON], time, robot=robot)) for one in (FRONT, REAR)
        ]
    _, lines, _ = detect(
        bags.write_bag(tmp_path / "bag", messages), "--topic", lead.topic, "--track"
    )
    assert len(lines) == 50
    for step, line in enumerate(lines):
        (track,) = line["people"]
        on_robot = (PERSON + 0.02 * step) * cmath.rect(1, -math.radians(6 * step))
        assert track["id"] == 1
        assert abs(place(track) - lead.sees(on_robot)) < 0.2
        assert math.hypot(*track["velocity"]) < 0.4


def test_other_peoples_files(detect, real_data):
    with (real_data / "formats" / "expected.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["kind"] == "scan"]
    assert len(rows) > 5
    for row in rows:
        status, lines, message = detect(
            real_data / "formats" / row["file"], "--topic", row["topic"]
        )
        assert (status, len(lines)) == (0, int(row["frames"])), message


def test_a_long_input_gives_what_python_does_and_then_its_error(detect, tmp_path):
    lidar, log = Lidar("laser", sweep_deg=180), tmp_path / "run.log"
    with log.open("w") as file:
        for step in range(230):
            ranges = lidar.scan([2 + 2j * math.sin(step / 20)], step / 10).ranges
            print("FLASER 360", *ranges, "0 " * 6, 1 + step / 10, "robot 0", file=file)
    expected = list(map(LaserDetector(), open_source(log)))
    log.write_text(log.read_text() + "FLASER 360 1 2 3\n")
    status, lines, said = detect(log)
    assert (status, said.count("line 231: not a whole FLASER record")) == (1, 1)
    scores = [[person["score"] for person in line["people"]] for line in lines]
    assert scores == [pytest.approx([person.score for person in people]) for people in expected]
    assert any(scores)

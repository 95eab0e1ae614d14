import csv
import json
import sqlite3
import tracemalloc
from contextlib import closing

import numpy as np
import pytest
from bags import (
    DEPTH,
    INFO,
    OPTICAL,
    START,
    WRITERS,
    camera_info,
    cloud,
    image,
    new,
    robot_messages,
    tf,
    write_bag,
)
from support import EXAMPLE

from passerby.cli.main import main
from passerby.errors import PasserbyError
from passerby.recordings.bags import is_bag, open_bag
from passerby.recordings.opening import open_source


def frames(count, first=0, shape=(6, 8)):
    for number in range(first, first + count):
        time = START + number / 10
        yield DEPTH, time, image(np.full(shape, 1000 + number, np.uint16), time)


def values(source):
    return [int(frame.depth[0, 0]) - 1000 for frame in source]


def drive(count):
    """At 1 m/s, with odometry that falls between the images."""
    for step in range(-1, count):
        time = START + step / 10 + 0.05
        yield "/tf", time, tf("odom", "base_link", (time - START, 0, 0), stamp=time)


def in_time(*streams):
    return sorted((message for stream in streams for message in stream), key=lambda m: m[1])


def calibration(time):
    yield INFO, time, camera_info(8, 6)
    yield "/tf_static", time, tf("base_link", OPTICAL, (0, 0, 1), (-90, 0, -90))


@pytest.mark.parametrize("storage", WRITERS)
def test_every_storage_gives_the_frames_with_what_came_after_them(storage, tmp_path):
    colour = [("/camera/rgb/image", START, image(np.ones((6, 8), np.uint8), encoding="mono8"))]
    messages = in_time(frames(90), drive(90), colour, calibration(START + 8))
    path = write_bag(tmp_path / "bag", messages, storage)
    path = path.rename(path.with_stem("a bag ?#%41"))
    before = sorted(tmp_path.rglob("*"))
    source = open_bag(path)
    assert is_bag(path)
    assert (source.kind, source.topic, len(source)) == ("depth", DEPTH, 90)
    assert values(source) == [frame.number for frame in source] == list(range(90))
    for frame in source:
        assert frame.stamp == pytest.approx(START + frame.number / 10, abs=1e-6)
        assert (frame.camera.fx, frame.placement.to_base[2, 3]) == (500, 1)
        assert frame.odometry.x == pytest.approx(frame.number / 10, abs=1e-5)
    assert source.notes == []
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("storage", ["ros1-lz4", "sqlite3", "mcap-zstd"])
def test_tf_that_was_appended_to_the_bag(storage, tmp_path):
    path = write_bag(tmp_path / "bag", [*frames(50), *drive(50), *calibration(START)], storage)
    places = [frame.odometry.x for frame in open_bag(path)]
    assert places == pytest.approx(np.arange(50) / 10, abs=1e-5)


def test_a_recording_of_a_bag_that_loops(tmp_path):
    lap = in_time(frames(40), drive(40), calibration(START))
    places = [frame.odometry.x for frame in open_bag(write_bag(tmp_path / "bag", lap * 2))]
    assert places == pytest.approx(np.arange(80) % 40 / 10, abs=1e-5)


def test_the_time_of_recording_stands_in_for_a_zero_stamp(tmp_path):
    messages = [(DEPTH, START + 2, image(np.ones((6, 8), np.uint16), 0))]
    assert [frame.stamp for frame in open_bag(write_bag(tmp_path / "bag", messages))] == [START + 2]


def test_the_realsense_sdks_depth_unit(tmp_path):
    sensor = "/device_0/sensor_0"
    messages = [
        (f"{sensor}/option/Depth Units/value", 1, new("std_msgs/Float32", 0.00025)),
        (f"{sensor}/Depth_0/info/camera_info", 1, camera_info(8, 6)),
        (f"{sensor}/Depth_0/image/data", 1, image(np.ones((6, 8), np.uint16), encoding="mono16")),
    ]
    (frame,) = open_bag(write_bag(tmp_path / "bag", messages, "ros1"))
    assert frame.camera.depth_unit_m == 0.00025


@pytest.mark.parametrize("storage", ["ros1", "sqlite3", "mcap"])
def test_a_bad_message_is_counted_and_left_out(storage, tmp_path):
    messages = [*frames(2), (DEPTH, START + 0.2, b"\0\1\0\0junk"), *frames(2, first=3)]
    source = open_bag(write_bag(tmp_path / "bag", messages, storage))
    assert values(source) == [frame.number for frame in source] == [0, 1, 3, 4]
    (note,) = source.notes
    assert note.startswith(f"left out 1 of the messages on {DEPTH}")


def test_an_uncalibrated_camera_is_explained_by_the_first_frame(tmp_path):
    messages = [*frames(1), (INFO, START + 5, camera_info(8, 6, [0] * 9))]
    source = open_bag(write_bag(tmp_path / "bag", messages))
    assert next(iter(source)).camera is None
    assert "uncalibrated" in source.notes[0]


def test_a_topic_with_no_good_message_is_an_error(tmp_path):
    messages = [(DEPTH, START, image(np.ones((1, 5000), np.uint16)))]
    with pytest.raises(PasserbyError, match=f"no message on {DEPTH} can be read.*5000×1"):
        list(open_bag(write_bag(tmp_path / "bag", messages)))


@pytest.mark.parametrize(("storage", "suffix"), [("ros1", "bag"), ("sqlite3", "db3")])
def test_split_files_are_read_in_order(storage, suffix, tmp_path):
    (folder := tmp_path / "split").mkdir()
    for part in range(11):
        messages = [*(calibration(START) if part == 0 else ()), *frames(2, first=2 * part)]
        write_bag(tmp_path / f"part{part}", messages, storage)
        next(tmp_path.rglob(f"part{part}.{suffix}")).rename(folder / f"run_{part}.{suffix}")
    assert values(open_bag(folder)) == list(range(22))
    assert all(frame.camera for frame in open_bag(folder))
    (folder / f"run_5.{suffix}").unlink()
    assert f"after run_4.{suffix} is missing" in open_bag(folder).notes[-1]

    names = [f"split/run_{part}.{suffix}" for part in (0, 1, 12)]
    metadata = {"rosbag2_bagfile_information": {"relative_file_paths": names}}
    (folder / "metadata.yaml").write_text(json.dumps(metadata))
    assert values(open_bag(folder)) == [0, 1, 2, 3]
    assert f"run_12.{suffix} is missing" in open_bag(folder).notes[0]
    assert f"run_9.{suffix} was not read" in open_bag(folder).notes[-1]


def test_memory_does_not_grow_with_the_number_of_files(tmp_path):
    peaks = []
    for count in (2, 2, 8):
        for part in range(count):
            if not (tmp_path / f"run_{part}.bag").exists():
                write_bag(tmp_path / f"run_{part}", frames(20, 20 * part, (120, 160)), "ros1-lz4")
        tracemalloc.start()
        assert sum(1 for _ in open_bag(tmp_path)) == 20 * count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 100_000


def test_a_bag_may_be_named_depth(tmp_path):
    assert values(open_source(write_bag(tmp_path / "depth", frames(3)))) == [0, 1, 2]


def test_a_recording_of_one_frame_comes_before_a_bag_in_its_folder(tmp_path):
    write_bag(tmp_path / "run", frames(3), "ros1")
    (tmp_path / "depth").mkdir()
    np.save(tmp_path / "depth/0.npy", np.full((6, 8), 1007, np.uint16))
    assert values(open_source(tmp_path)) == [7]


def test_a_depth_topic_with_no_messages_is_named(tmp_path):
    path = write_bag(tmp_path / "bag", [*frames(1), *drive(2)])
    with closing(sqlite3.connect(path / "bag.db3")) as database, database:
        database.execute("DELETE FROM messages WHERE topic_id = 1")
    with pytest.raises(PasserbyError, match=f"{DEPTH} has no messages.*QoS"):
        open_bag(path)


def test_a_blank_frame_among_float_millimetres(tmp_path):
    messages = [(DEPTH, START, image(np.full((6, 8), mm, np.float32))) for mm in (0, 1005)]
    source = open_source(write_bag(tmp_path / "bag", messages), depth_unit_m=0.001)
    assert values(source) == [-1000, 5]


@pytest.mark.parametrize(("pitch", "roll"), [(0, 0), (50, 5), (-20, 0)])
def test_an_image_may_name_the_cameras_body_as_gazebos_do(pitch, roll, tmp_path):
    robot = [
        ("/tf", START, tf("odom", "base_link", (5, 3, 0), (40, 0, 0))),
        ("/tf_static", START, tf("base_link", "body", (0, 0, 1), (0, pitch, roll))),
        ("/tf_static", START, tf("body", "lens", turn=(-90, 0, -90))),
    ]
    images = [(DEPTH, START, image(np.ones((6, 8), "u2"), frame=f)) for f in ("body", "lens")]
    body, lens = open_bag(write_bag(tmp_path / "bag", robot + images))
    assert np.allclose(body.placement.to_base, lens.placement.to_base)
    assert (body.odometry.yaw_deg, lens.odometry.yaw_deg) == pytest.approx((40, 40))
    assert np.allclose(body.placement.to_frame[:3, 2], (1, 0, 0))
    assert np.allclose(lens.placement.to_frame, np.eye(4))


@pytest.mark.parametrize(("frame", "point"), [("odom", (50, 33, 1)), ("map", (150, 33, 1))])
def test_a_cloud_in_a_world_frame_is_seen_from_the_robot(frame, point, tmp_path):
    points = np.array([[point]], [(axis, "f4") for axis in "xyz"])
    messages = [
        ("/tf", START, tf("map", "odom", (100, 0, 0))),
        ("/tf", START, tf("odom", "base_link", (50, 30, 0), (90, 0, 0))),
        ("/points", START, cloud(points, frame=frame)),
    ]
    (seen,) = open_bag(write_bag(tmp_path / "bag", messages))
    assert np.allclose(seen.points, (3, 0, 1), atol=1e-4)
    assert np.allclose(seen.placement.to_frame @ (3, 0, 1, 1), (*point, 1))
    assert np.allclose(seen.placement.to_odometry @ (3, 0, 1, 1), (50, 33, 1, 1))


@pytest.mark.parametrize("storage", ["ros1", "mcap-zstd", "mcap-unchunked"])
@pytest.mark.parametrize(
    ("second", "first_frame"),
    [("run_2", 600), ("run_2", 0), ("run_3", 6000), ("walk_2", 50)],
    ids=["later", "simulated time", "much later", "another name"],
)
def test_numbered_recordings_are_not_one_split_bag(storage, second, first_frame, tmp_path):
    write_bag(tmp_path / "run_1", frames(50), storage)
    write_bag(tmp_path / second, frames(2, first_frame), storage)
    with pytest.raises(PasserbyError, match=f"several bags.*run_1.*{second}"):
        open_bag(tmp_path)


def test_parts_may_be_named_by_their_times(tmp_path):
    write_bag(tmp_path / "run_2024-06-21-10-00-00_7", frames(50), "ros1")
    write_bag(tmp_path / "run_2024-06-21-10-00-05_8", frames(2, 50), "ros1")
    assert values(open_bag(tmp_path)) == list(range(52))


def test_a_folder_of_separate_bags_lists_them(tmp_path):
    for name in ("monday", "tuesday"):
        write_bag(tmp_path / name, frames(1), "ros1")
    with pytest.raises(PasserbyError, match=r"several bags.*monday.bag, tuesday.bag"):
        open_bag(tmp_path)


@pytest.mark.parametrize("storage", ["ros1", "sqlite3", "mcap-unchunked"])
def test_memory_does_not_grow_with_the_length(storage, tmp_path):
    peaks = []
    for count in (40, 40, 400):
        path = write_bag(tmp_path / str(len(peaks)), frames(count, shape=(60, 80)), storage)
        tracemalloc.start()
        assert sum(1 for _ in open_bag(path)) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 30_000


def test_other_peoples_bags(real_data):
    rows = csv.DictReader((real_data / "formats/expected.csv").read_text().splitlines())
    rows = [row for row in rows if is_bag(real_data / "formats" / row["file"])]
    assert len(rows) == 11
    for row in rows:
        topic = row["topic"] if row["file"] == "mir_two_scanners.bag" else None
        source = open_bag(real_data / "formats" / row["file"], topic)
        first, *rest = source
        if source.kind == "depth":
            ranges = np.where(first.depth, first.depth * first.unit_m, np.nan)
        elif source.kind == "cloud":
            ranges = np.linalg.norm(first.points, axis=2)
        else:
            ranges = first.ranges[None]
        assert (source.kind, source.topic, source.notes) == (row["kind"], row["topic"], [])
        assert len(source) == len(rest) + 1 == int(row["frames"])
        assert ranges.shape == (int(row["height"]), int(row["width"]))
        assert np.nanmedian(ranges) == pytest.approx(float(row["median_range_m"]), abs=0.001)


def assert_same_people(bag, folder, capsys):
    found = []
    for path in (bag, folder):
        assert main(["detect", str(path)]) == 0
        found.append([json.loads(line)["people"] for line in capsys.readouterr().out.splitlines()])
    assert any(found[1])
    for people, expected in zip(*found, strict=True):
        for person, other in zip(people, expected, strict=True):
            assert person["posture"] == other["posture"]
            for name in ("x", "y", "height", "score"):
                assert person[name] == pytest.approx(other[name], abs=0.002)


@pytest.mark.parametrize("storage", ["sqlite3", "mcap", "ros1"])
def test_a_bag_of_the_example_gives_its_people(storage, tmp_path, capsys):
    bag = write_bag(tmp_path / "bag", robot_messages(EXAMPLE), storage)
    assert_same_people(bag, EXAMPLE, capsys)


def test_a_bag_of_a_real_recording_gives_its_people(real_data, tmp_path, capsys):
    folder = real_data / "depth/ist-lab2-door"
    assert_same_people(write_bag(tmp_path / "bag", robot_messages(folder)), folder, capsys)


@pytest.mark.parametrize(("frame", "with_tf"), [("odom", False), ("odom", True), ("lens", False)])
def test_a_cloud_in_a_world_frame_says_when_the_robot_is_unknown(frame, with_tf, tmp_path, capsys):
    wall = np.zeros((1, 120 * 90), [(axis, "f4") for axis in "xyz"])
    wall["x"], wall["y"], wall["z"] = 3, *np.mgrid[-1:1:120j, 0:1.5:90j].reshape(2, -1)
    messages = [*drive(1 if with_tf else -1), ("/points", START, cloud(wall, frame=frame))]
    assert main(["detect", str(write_bag(tmp_path / "bag", messages)), "--mount", "1,0,0"]) == 0
    is_said = "from that frame's origin" in capsys.readouterr().err
    assert is_said == (frame == "odom" and not with_tf)

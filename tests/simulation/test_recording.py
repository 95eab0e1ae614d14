import numpy as np
import pytest
from PIL import Image
from pydantic import ValidationError

from passerby.recordings.labels import read_labels
from passerby.simulation.chance import generator
from passerby.simulation.depth.recording import simulate_frames, simulate_recording
from passerby.simulation.depth.sensors import random_sensor
from passerby.simulation.settings import SimulationSettings


def settings(empty_share=0.0, **changes):
    split = {
        "recordings": 2,
        "frames": 3,
        "places": {"office": 1},
        "sensors": {"structured_light": 1},
        "postures": {"standing": 3, "squatting": 1, "other": 1},
        "mount_height_m": [0.3, 2.5],
        "max_roll_deg": 15,
        "typical_range_m": 3.3,
        "far_share": 0.3,
        "max_range_m": 18,
        "errors": {"height_m": 0, "tilt_deg": 0, "scale": 0},
    } | changes
    return SimulationSettings(
        seed=1,
        empty_share=empty_share,
        people_per_frame=(3, 6),
        child_share=0.1,
        frames_per_building=4,
        splits={"train": split, "test": split},
    )


def simulated_files(folder, split, index):
    simulate_recording(folder, settings(), split, index)
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_a_recording_repeats_bit_for_bit_whatever_ran_before(tmp_path):
    first = simulated_files(tmp_path / "first", "train", 0)
    simulated_files(tmp_path / "between", "train", 1)
    assert simulated_files(tmp_path / "again", "train", 0) == first
    assert len(first) == 5


def test_splits_and_indices_share_no_file(tmp_path):
    keys = [("train", 0), ("train", 1), ("test", 0)]
    contents = [
        content
        for split, index in keys
        for content in simulated_files(tmp_path / f"{split}{index}", split, index).values()
    ]
    assert len(set(contents)) == len(contents)


def test_empty_frames_are_labelled_as_empty(tmp_path):
    simulate_recording(tmp_path / "empty", settings(empty_share=1), "train", 0)
    assert read_labels(tmp_path / "empty" / "labels.csv") == {0: [], 1: [], 2: []}
    assert np.array(Image.open(tmp_path / "empty" / "depth" / "000000.png")).any()


@pytest.mark.parametrize(
    ("place", "kind"),
    [
        ("shop", "kinect2"),
        ("office", "structured_light"),
        ("home", "short_tof"),
        ("corridor", "small_tof"),
        ("hall", "stereo"),
    ],
)
def test_labels_sit_on_points_seen_through_the_stated_camera(place, kind):
    chosen = settings(places={place: 1}, sensors={kind: 1}, frames=8)
    rng = generator(1, place, 0)
    sensor = random_sensor(rng, chosen.splits["train"])
    camera, checked = sensor.stated, 0
    for depth, labels in simulate_frames(rng, sensor, chosen, chosen.splits["train"]):
        assert depth.dtype == np.uint16
        points = (camera.rays() * depth[..., None] / 1000)[depth > 0] @ camera.mount.rotation().T
        points = points[points[:, 2] + camera.mount.height_m > 0.15]
        for label in labels:
            assert 0 <= label.occlusion < 1
            if label.occlusion < 0.5:
                assert (np.hypot(*(points[:, :2] - (label.x, label.y)).T) < 0.4).sum() >= 10
                checked += 1
    assert checked >= 5


@pytest.mark.parametrize(
    "mistake", [{"places": {"beach": 1}}, {"sensors": {"stereo": 0}}, {"mount_height_m": [2, 1]}]
)
def test_impossible_settings_are_refused(mistake):
    with pytest.raises(ValidationError, match=next(iter(mistake))):
        settings(**mistake)

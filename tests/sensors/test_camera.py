from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from passerby import Camera, Mount, PasserbyError
from passerby.sensors.camera import KINECT2

MOUNTED = replace(KINECT2, mount=Mount(1.2, 5, -2))


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_rotation_is_pitch_after_roll(pitch, roll):
    body = Rotation.from_euler("YX", [pitch, roll], degrees=True).as_matrix()
    expected = body @ [[0, 0, 1], [-1, 0, 0], [0, -1, 0]]
    assert np.allclose(Mount(1, pitch, roll).rotation(), expected)


def test_positive_pitch_looks_down():
    assert Mount(1, 30).rotation() @ [0, 0, 1] == pytest.approx([0.866, 0, -0.5], abs=1e-3)


def test_projection_follows_the_radial_formula():
    r2 = 0.6**2 + 0.4**2
    gain = 1 + 0.0905 * r2 - 0.268 * r2**2 + 0.095 * r2**3
    expected = 254.878 + 365.456 * 0.6 * gain, 205.395 + 365.456 * 0.4 * gain
    assert KINECT2.project(np.array([1.2, 0.8, 2])) == pytest.approx(expected)


@pytest.mark.parametrize(
    "distortion",
    [(), KINECT2.distortion, (-0.2, 0.05, 0.002, -0.001), (0.5, 0.02, 0, 0, 0, 0.85, 0.1, 0.01)],
)
def test_rays_project_back_onto_their_pixels(distortion):
    camera = replace(KINECT2, distortion=distortion)
    pixels = np.stack(np.meshgrid(np.arange(512), np.arange(424)), axis=-1)
    assert np.abs(camera.project(camera.rays()) - pixels).max() < 0.02


def test_yaml_round_trip(tmp_path):
    (tmp_path / "camera.yaml").write_text(MOUNTED.to_yaml())
    assert Camera.from_yaml(tmp_path / "camera.yaml") == MOUNTED


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("mount:", "mont:", "mont is unknown"),
        ("height_m: 1.2", "height_m: 120", "in metres"),
        ("height_m: 1.2", "height_m: .nan", "finite"),
        ("image_width: 512", "image_width: 160", "principal point"),
        ("image_width: 512", "image_width: 50000", "4096"),
        ("image_width: 512", "image_width: [512", "broken YAML"),
        ("image_width: 512\n", "", "image_width is missing"),
        ("depth_unit_m: 0.001", "depth_unit_m: 1000", "0.001 for millimetres"),
        ("depth_unit_m: 0.001", "depth_unit_m: 0.001\ndepth_unit_m: 0.0002", "given twice"),
        ("plumb_bob", "equidistant", "distortion_model"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(tmp_path, old, new, cause):
    (tmp_path / "camera.yaml").write_text(MOUNTED.to_yaml().replace(old, new))
    with pytest.raises(PasserbyError, match=rf"camera\.yaml.*{cause}"):
        Camera.from_yaml(tmp_path / "camera.yaml")

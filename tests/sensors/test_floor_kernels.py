import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rooms import CAMERA, render

from passerby.sensors.camera import Camera, Mount
from passerby.sensors.floor import FloorFollower
from passerby.sensors.floor_planes import Sketcher, mount_of, plane_of, tilt_between
from passerby.sensors.kernels.planes import refine

MOUNTS = st.builds(Mount, st.floats(0.3, 2.5), st.floats(-30, 60), st.floats(-179, 179))


@given(MOUNTS)
def test_a_mount_comes_back_from_its_plane(mount):
    assert vars(mount_of(plane_of(mount))) == pytest.approx(vars(mount), abs=1e-6)


def test_surfels_lie_on_the_surface_and_have_its_normal():
    mount = Mount(1.4, 50, 20)
    surfels = Sketcher(CAMERA)(render(mount, [], room=None, noise=0), 0.001).surfels
    plane, known = plane_of(mount), surfels[:, 3:].any(axis=1)
    assert known.mean() > 0.9
    assert np.abs(surfels[:, :3] @ plane[:3] + plane[3]).max() < 0.002
    assert (surfels[known, 3:] @ plane[:3]).min() > 0.999


def test_a_plane_among_outliers_is_the_svds_of_its_own_points():
    rng = np.random.default_rng(0)
    mount = Mount(1.0, 15, -5)
    floor = rng.uniform([1.5, -1, -1], [4, 1, -1], (600, 3)) + rng.normal(0, 0.005, (600, 3))
    clutter = rng.uniform([1.5, -1, -0.7], [4, 1, 1], (1200, 3))
    points = np.vstack([floor, clutter]) @ mount.rotation()
    surfels = np.hstack([points, np.zeros_like(points)]).astype(np.float32)
    middle = points[:600].mean(axis=0)
    normal = np.linalg.svd(points[:600] - middle, full_matrices=False)[2][2]
    expected = np.append(normal, -normal @ middle) * np.sign(-normal @ middle)
    fitted = refine(surfels, plane_of(Mount(1.04, 16, -4)), 0.3, 1)
    assert tilt_between(fitted, expected) < 0.05
    assert fitted[3] == pytest.approx(expected[3], abs=0.002)


@pytest.mark.bounds
@given(
    seed=st.integers(0, 2**32 - 1),
    size=st.tuples(st.integers(1, 130), st.integers(1, 130)),
    focal=st.floats(1, 3000),
    bend=st.floats(-3, 3),
    readings=st.sampled_from([(0, 2), (0, 65536), (2000, 2030), (1, 2)]),
)
def test_noise_is_never_a_floor(seed, size, focal, bend, readings):
    camera = Camera(*size, focal, focal, size[0] / 2, size[1] / 2, (bend,))
    depth = np.random.default_rng(seed).integers(*readings, size[::-1], np.uint16)
    assert FloorFollower()(Sketcher(camera)(depth, 0.001), lambda _: False) is None

"""Clouds are made from depth frames, so the frame and its people are the reference."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation
from support import example

from passerby import Camera, Detector, Mount, PasserbyError
from passerby.sensors.pose import Placement
from passerby.sensors.projection import CloudProjector
from passerby.sensors.readings import Cloud
from passerby.sensors.virtual import VirtualCamera

LENS = example().camera
PINHOLE = replace(LENS, distortion=())
DEPTHS = [frame.depth for frame in example()]


def pose(rotation, position=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation, position
    return matrix


TO_FLOOR = pose(LENS.mount.rotation(), (0, 0, LENS.mount.height_m))
AXES = {
    "optical": np.eye(4),
    "body": pose(Mount(1).rotation()),
    "opengl": pose(np.diag([1, -1, -1])),
    "base": pose(np.eye(3), (0.1, 0, -0.1)) @ TO_FLOOR,
}


def cloud_of(depth, camera=PINHOLE, to_cloud=AXES["optical"]):
    points = camera.rays() * np.where(depth > 0, depth * 0.001, np.nan)[..., None]
    points = (points @ to_cloud[:3, :3].T + to_cloud[:3, 3]).astype(np.float32)
    return Cloud(0, None, points, Placement(to_base=TO_FLOOR @ np.linalg.inv(to_cloud)))


def shuffled(cloud):
    points = cloud.points[np.isfinite(cloud.points[..., 0])]
    return replace(cloud, points=np.random.default_rng(0).permutation(points)[None])


def thinned(cloud, voxel_m):
    points = shuffled(cloud).points[0]
    cells = np.floor(points / voxel_m).astype(int) @ [1, 1 << 20, 1 << 40]
    _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
    means = [np.bincount(cell, axis) / counts for axis in points.T]
    return replace(cloud, points=np.stack(means, axis=-1, dtype=np.float32)[None])


def spots(frame):
    """The people of a cloud's frame, in the true floor frame."""
    to_floor = frame.placement.to_base
    pitch, roll, _ = Rotation.from_matrix(to_floor[:3, :3] @ Mount(1).rotation().T).as_euler(
        "YXZ", degrees=True
    )
    people = Detector(replace(frame.camera, mount=Mount(to_floor[2, 3], pitch, roll)))(frame.depth)
    return np.array([(person.x, person.y) for person in people]).reshape(-1, 2) + to_floor[:2, 3]


def assert_same_people(frame, depth, within_m):
    everybody, found = Detector(LENS, min_score=0.2)(depth), spots(frame)
    expected = np.array([(person.x, person.y) for person in everybody])
    apart = np.linalg.norm(expected[:, None] - found, axis=-1)
    sure = [person.score > 0.99 and person.x < 6 for person in everybody]
    assert any(sure)
    assert apart.min(axis=1)[sure].max() < within_m
    assert apart.min(axis=0).max() < 0.3


@pytest.mark.parametrize("axes", AXES)
def test_an_organised_cloud_gives_back_its_frame_its_lens_and_its_pose(axes):
    frame = CloudProjector()(cloud_of(DEPTHS[0], to_cloud=AXES[axes]))
    assert np.array_equal(frame.depth, DEPTHS[0])
    assert np.allclose(frame.camera.rays(), PINHOLE.rays(), atol=1e-4)
    assert np.allclose(frame.placement.to_frame, AXES[axes], atol=1e-4)


def test_a_bare_wall_is_enough_to_fit_the_lens():
    frame = CloudProjector()(cloud_of(np.full((424, 512), 2000)))
    assert frame.camera.fx == pytest.approx(PINHOLE.fx, abs=0.01)


def test_a_head_that_tilts_in_a_base_frame_keeps_its_lens():
    project = CloudProjector()
    poses = [pose(Mount(1, pitch).rotation(), (0, 0, 1.2)) for pitch in (5, 9)]
    first, second = (project(cloud_of(DEPTHS[0], to_cloud=one)) for one in poses)
    assert first.camera == second.camera
    assert np.allclose(second.placement.to_frame, poses[1], atol=1e-4)


@pytest.mark.parametrize("axes", AXES)
@pytest.mark.parametrize("number", range(len(DEPTHS)))
def test_a_cloud_with_no_grid_gives_the_frames_people(axes, number):
    frame = CloudProjector()(shuffled(cloud_of(DEPTHS[number], LENS, AXES[axes])))
    assert_same_people(frame, DEPTHS[number], 0.08)


def test_a_grid_behind_a_distorting_lens_gives_the_frames_people():
    assert_same_people(CloudProjector()(cloud_of(DEPTHS[0], LENS)), DEPTHS[0], 0.08)


def test_a_voxel_filtered_cloud_gives_the_frames_people():
    assert_same_people(CloudProjector()(thinned(cloud_of(DEPTHS[0], LENS), 0.02)), DEPTHS[0], 0.1)


@pytest.mark.parametrize("voxel_m", [0.001, 0.03])
def test_a_near_panel_and_a_far_wall_have_no_holes(voxel_m):
    depth = np.full((424, 512), 4000)
    depth[100:300, 150:350] = 800
    seen = CloudProjector()(thinned(cloud_of(depth), voxel_m)).depth
    assert np.unique(seen).tolist() == [800, 4000]
    assert (seen == 800).mean() == pytest.approx((depth == 800).mean(), abs=0.03)


def test_the_camera_settles_and_only_ever_widens():
    project, narrow = CloudProjector(), DEPTHS[0].copy()
    narrow[:, :150] = 0
    first, *rest = (project(shuffled(cloud_of(d))).camera for d in (narrow, *DEPTHS, narrow))
    assert first.width < rest[0].width
    assert {camera.fx for camera in rest} == {first.fx}
    assert len(set(rest)) == 1


def test_an_empty_cloud_is_a_blank_frame_and_decides_nothing():
    project = CloudProjector()
    for points in (np.empty((1, 0, 3)), np.zeros((1, 900, 3)), np.full((424, 512, 3), np.nan)):
        assert not project(Cloud(0, None, points.astype(np.float32))).depth.any()
    assert np.array_equal(project(cloud_of(DEPTHS[0])).depth, DEPTHS[0])


def lidar(rings, sweep_deg):
    up, around = np.meshgrid(
        np.radians(np.linspace(-15, 15, rings)),
        np.radians(np.arange(-sweep_deg / 2, sweep_deg / 2, 0.2)),
        indexing="ij",
    )
    rays = [np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]
    return 4 * np.stack(rays, axis=-1, dtype=np.float32)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (lidar(64, 360), "all around.*spinning lidar"),
        (lidar(16, 360).reshape(1, -1, 3), "all around.*spinning lidar"),
        (lidar(16, 100), "separate lines.*spinning lidar"),
        (cloud_of(DEPTHS[0]).points * 1000, "--depth-unit 0.001"),
        (shuffled(cloud_of(DEPTHS[0])).points[:, :300], "too sparse"),
        (np.random.default_rng(0).uniform((-2, -2, 2), (2, 2, 6), (1, 90_000, 3)), "behind others"),
    ],
)
def test_what_no_depth_camera_saw_is_refused_with_the_reason(points, cause):
    with pytest.raises(PasserbyError, match=cause):
        CloudProjector()(Cloud(0, None, points))


@settings(max_examples=40)
@given(
    arrays(
        np.float32,
        st.tuples(st.sampled_from([1, 6]), st.integers(0, 40), st.just(3)),
        elements=st.floats(-9, 9, width=32) | st.floats(width=32),
    )
)
def test_any_points_give_a_frame_of_its_cameras_size_or_a_reason(points):
    try:
        frame = CloudProjector()(Cloud(0, None, points))
    except PasserbyError:
        return
    assert frame.depth.shape == (frame.camera.height, frame.camera.width)


def test_the_nearest_point_wins_each_pixel_as_in_numpy():
    points = np.random.default_rng(0).uniform(-3, 3, (5000, 3)).astype(np.float32)
    camera = Camera(20, 15, 9, 8, 10, 7)
    ahead = points[points[:, 2] > 0]
    columns, rows = np.floor(camera.project(ahead) + 0.5).astype(int).T
    inside = (columns >= 0) & (columns < 20) & (rows >= 0) & (rows < 15)
    expected = np.full((15, 20), np.inf, np.float32)
    np.minimum.at(expected, (rows[inside], columns[inside]), ahead[inside, 2])
    assert np.array_equal(VirtualCamera(camera, np.eye(4)).draw(points), expected)

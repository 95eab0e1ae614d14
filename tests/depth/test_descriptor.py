import numpy as np
import open3d as o3d
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from support import PARAMETERS, example

from passerby.depth.candidates import CandidateFinder
from passerby.depth.kernels.fpfh import mean_fpfh
from passerby.depth.kernels.layers import assign_layers
from passerby.depth.kernels.neighbours import Neighbours
from passerby.depth.kernels.normals import estimate_normals
from passerby.depth.kernels.outline import outline
from passerby.depth.view import Viewer

WITHIN = o3d.geometry.KDTreeSearchParamRadius
CAMERA = example().camera


@pytest.fixture(scope="module", params=range(6))
def points(request):
    """One of a frame's largest clusters."""
    finder = CandidateFinder(CAMERA, PARAMETERS.chosen.depth.candidates)
    found = finder.segment(finder.voxelize(Viewer(CAMERA)(example().frame(0).depth)))
    return sorted(found.clusters(), key=len, reverse=True)[request.param]


def neighbours_of(points, radius=0.18):
    neighbours = Neighbours(radius)
    neighbours.find(points)
    return neighbours


def as_cloud(points):
    return o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points.astype(float)))


@pytest.mark.bounds
@given(st.integers(0, 2**32 - 1), st.integers(0, 300), st.booleans())
def test_pairs_are_a_kd_trees(seed, count, rising):
    points = np.random.default_rng(seed).random((count, 3), np.float32)
    points = points[np.argsort(points[:, 2])] if rising else points
    neighbours = neighbours_of(points)
    ends, others = neighbours.ends, neighbours.others
    ours = {(i, j) for i in range(count) for j in others[ends[i] : ends[i + 1]]}
    assert KDTree(points).query_pairs(0.17999) <= ours <= KDTree(points).query_pairs(0.18001)


def test_normals_are_open3ds(points):
    cloud = as_cloud(points)
    cloud.estimate_normals(WITHIN(0.13))
    cloud.orient_normals_towards_camera_location([0, 0, CAMERA.mount.height_m])
    ours = estimate_normals(points, neighbours_of(points), 0.13, CAMERA.mount.height_m)
    agreement = (ours * np.asarray(cloud.normals)).sum(axis=1)
    assert np.mean(agreement > np.cos(np.radians(0.5))) > 0.99


def test_layer_means_are_those_of_open3ds_fpfh(points):
    neighbours, layer_of = neighbours_of(points), assign_layers(points, 5)
    normals = estimate_normals(points, neighbours, 0.13, CAMERA.mount.height_m)
    # Where two normals are equal, which end holds the frame is a matter of rounding.
    normals += np.random.default_rng(0).normal(0, 0.01, normals.shape).astype(np.float32)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    cloud = as_cloud(points)
    cloud.normals = o3d.utility.Vector3dVector(normals.astype(float))
    fpfh = o3d.pipelines.registration.compute_fpfh_feature(cloud, WITHIN(0.18)).data.T / 200
    expected = [fpfh[layer_of == k].sum(axis=0) / max(sum(layer_of == k), 1) for k in range(5)]
    assert np.allclose(mean_fpfh(points, normals, neighbours, layer_of, 5), expected, atol=1e-3)


def test_layers_run_from_the_floor_to_the_top():
    points = np.array([[0, 0, z] for z in (0.1, 0.9, 1.1, 1.7, 2)], np.float32)
    assert assign_layers(points, 5).tolist() == [0, 2, 2, 4, 4]


@given(st.floats(-1.5, 1.5))
def test_outline_recovers_a_turned_box(yaw):
    grid = np.stack(np.meshgrid([-0.1, 0, 0.1], np.linspace(-0.3, 0.3, 7), [1.6]), -1)
    turn = [[np.cos(yaw), np.sin(yaw), 0], [-np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]]
    points = np.vstack([grid.reshape(-1, 3) @ turn + [3, 1, 0], [[5, 1, 2]]]).astype(np.float32)
    assert outline(points, 3.05, 1, 0.5) == pytest.approx((3, 1, 0.2, 0.6, 1.6, yaw), abs=1e-4)

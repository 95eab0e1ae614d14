import numpy as np
import open3d as o3d
import pytest
from scipy.spatial import KDTree
from support import PARAMETERS, changed, example

from passerby.depth.candidates import CandidateFinder
from passerby.depth.view import Viewer
from passerby.sensors.units import to_millimetres

SETTINGS = PARAMETERS.chosen.depth.candidates


def voxels(camera, depth, **changes):
    return CandidateFinder(camera, changed(SETTINGS, **changes)).voxelize(Viewer(camera)(depth))


@pytest.mark.parametrize("frame", list(example()), ids=lambda frame: frame.number)
def test_centroids_are_open3ds(frame):
    camera, size = example().camera, SETTINGS.voxel_m
    metres = frame.depth[frame.depth > 0] / 1000
    points = camera.rays()[frame.depth > 0] * metres[:, None] @ camera.mount.rotation().T
    points[:, 2] += camera.mount.height_m
    ground = SETTINGS.ground_band_m + SETTINGS.ground_band_growth * metres
    points = points[(points[:, 2] >= ground) & (points[:, 2] < SETTINGS.free_space_band_m)]
    # Open3D's grid starts half a voxel below the lowest point, so one point aligns it with ours.
    corner = np.array([-400 * size, -400 * size, SETTINGS.ground_band_m - size]) + size / 2
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(np.vstack([points, corner])))
    expected = np.asarray(cloud.voxel_down_sample(size).points)
    expected = expected[expected[:, 0] > corner[0] + 1]

    ours = voxels(camera, frame.depth, sample_spacing_m=0).points
    assert len(ours) == pytest.approx(len(expected), rel=0.002)
    # Single precision puts the odd point on the other side of a voxel's face.
    assert np.mean(KDTree(expected).query(ours)[0] < 1e-4) > 0.98


def test_skipping_near_pixels_leaves_the_surfaces():
    camera, depth = example().camera, example().frame(0).depth
    every, sparse = voxels(camera, depth, sample_spacing_m=0), voxels(camera, depth)
    assert np.mean(KDTree(sparse.points).query(every.points)[0] < SETTINGS.voxel_m * 1.5) > 0.97
    assert sparse.seen == pytest.approx(np.mean(depth > 0), abs=0.02)


def test_a_frame_leaves_nothing_for_the_next():
    recording = example()
    finder, view = CandidateFinder(recording.camera, SETTINGS), Viewer(recording.camera)
    first, _, again = (
        finder.segment(finder.voxelize(view(recording.frame(number).depth))) for number in (0, 1, 0)
    )
    assert len(first) > 3
    assert np.array_equal(first.points, again.points)
    assert np.array_equal(first.peaks, again.peaks)


def test_every_code_for_no_reading_becomes_zero():
    metres = np.array([[np.nan, np.inf, -np.inf, -1, 0, 65535, 1.2344, 1.2346]], np.float32)
    assert to_millimetres(metres).tolist() == [[0, 0, 0, 0, 0, 0, 1234, 1235]]

"""The detector's time for each step, beside Open3D's front end, on one core."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.depth.detector import Detector
from passerby.depth.settings import DepthSettings
from passerby.recordings.opening import open_recording
from passerby.sensors.camera import Camera
from passerby.training import stopwatch
from passerby.training.parameters import Parameters


def benchmark(model: Path, recordings: Sequence[Path], parameters: Parameters) -> stopwatch.Summary:
    settings = parameters.benchmark

    def time_one(path: Path, count: int) -> list[stopwatch.Times]:
        recording = open_recording(path)
        detect = Detector(recording.camera, model)
        reference = open3d_front_end(recording.camera, parameters.chosen.depth)
        frames = [frame.depth for frame in islice(recording, count)]
        return stopwatch.best_of(settings.rounds, frames, partial(_time_once, detect, reference))

    times = stopwatch.time_recordings(recordings, settings.frames, time_one)
    figures, steps = stopwatch.summarise_times(times)
    figures["open3d_mean_ms"] = round(times.open3d.mean(), 3)
    figures["speedup"] = round(times.open3d.mean() / times.total.mean(), 2)
    return figures, steps


def _time_once(
    detect: Detector, reference: Callable[[NDArray[np.uint16]], object], depth: NDArray[np.uint16]
) -> stopwatch.Times:
    times = stopwatch.time_laps(partial(detect, depth))
    return times | {"open3d": stopwatch.time_laps(lambda _: reference(depth))["total"]}


def open3d_front_end(
    camera: Camera, settings: DepthSettings
) -> Callable[[NDArray[np.uint16]], object]:
    """Voxels, normals and FPFH of the object band. It neither segments nor classifies."""
    import open3d as o3d  # once on one core, so that it sizes its thread pool for one

    assert camera.mount is not None
    bands, radii = settings.candidates, settings.descriptor
    lens = o3d.camera.PinholeCameraIntrinsic(
        camera.width, camera.height, camera.fx, camera.fy, camera.cx, camera.cy
    )
    pose = np.eye(4)
    pose[:3, :3], pose[2, 3] = camera.mount.rotation(), camera.mount.height_m
    reach = bands.max_range_m
    object_band = o3d.geometry.AxisAlignedBoundingBox(
        [-reach, -reach, bands.ground_band_m], [reach, reach, bands.object_band_m]
    )
    search = o3d.geometry.KDTreeSearchParamRadius

    def run(depth: NDArray[np.uint16]) -> object:
        cloud = o3d.geometry.PointCloud.create_from_depth_image(
            o3d.geometry.Image(depth), lens, depth_scale=1 / camera.depth_unit_m, depth_trunc=reach
        )
        cloud = cloud.voxel_down_sample(bands.voxel_m).transform(pose).crop(object_band)
        if cloud.is_empty():
            return None
        cloud.estimate_normals(search(radii.normal_radius_m))
        cloud.orient_normals_towards_camera_location(pose[:3, 3])
        fpfh = o3d.pipelines.registration.compute_fpfh_feature
        return fpfh(cloud, search(radii.feature_radius_m))

    return run

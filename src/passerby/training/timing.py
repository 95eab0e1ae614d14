"""The detector's time for each step, beside Open3D's front end, on one core."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from passerby.depth.detector import Detector
from passerby.depth.settings import DepthSettings
from passerby.recordings.opening import open_recording
from passerby.sensors.camera import Camera
from passerby.training.parameters import BenchmarkSettings


def time_steps(
    model: Path, recordings: Sequence[Path], depth: DepthSettings, settings: BenchmarkSettings
) -> pd.DataFrame:
    """Milliseconds: a row a frame, and a column for each step, the `total` and `open3d`.

    A frame's time is the best of its rounds, which takes out what other processes did.
    """
    chosen = recordings[: settings.frames]
    frames_each = ceil(settings.frames / len(chosen))
    rows = []
    with _one_core():
        for path in tqdm(chosen, desc="time"):
            recording = open_recording(path)
            detect = Detector(recording.camera, model)
            reference = _open3d_front_end(recording.camera, depth)
            frames = list(islice(recording, frames_each))
            rounds = defaultdict(list)
            for _ in range(settings.rounds):
                for frame in frames:
                    rounds[frame.number].append(_time_once(detect, reference, frame.depth))
            rows += [pd.DataFrame(times).min() for times in rounds.values()]
    return pd.DataFrame(rows)


def summarise_times(times: pd.DataFrame) -> tuple[dict[str, float], dict[str, dict[str, float]]]:
    """The headline figures, and each step's."""
    steps = pd.DataFrame({"mean_ms": times.mean(), "p99_ms": times.quantile(0.99)}).round(3)
    figures = steps.loc["total"].to_dict() | {
        "open3d_mean_ms": round(times.open3d.mean(), 3),
        "speedup": round(times.open3d.mean() / times.total.mean(), 2),
    }
    return figures, steps.to_dict("index")


def _time_once(
    detect: Detector, reference: Callable[[NDArray[np.uint16]], object], depth: NDArray[np.uint16]
) -> dict[str, float]:
    ends = {"start": time.perf_counter()}
    detect(depth, lambda step: ends.update({step: time.perf_counter()}))
    finished = time.perf_counter()
    reference(depth)
    whole = {"total": finished - ends["start"], "open3d": time.perf_counter() - finished}
    steps = dict(zip(list(ends)[1:], np.diff(list(ends.values())), strict=True))
    return {name: seconds * 1e3 for name, seconds in (steps | whole).items()}


@contextmanager
def _one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _open3d_front_end(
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

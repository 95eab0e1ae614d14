"""Times turning a cloud into a depth image, beside Open3D. Run it under `taskset -c 0`."""

import time
from functools import partial
from pathlib import Path

import numpy as np
import open3d as o3d

from passerby.recordings.opening import open_recording
from passerby.sensors.projection import CloudProjector
from passerby.sensors.readings import Cloud


def milliseconds(work, times=1):
    spans = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        spans.append(time.perf_counter() - start)
    return 1000 * np.median(spans)


frame = open_recording(Path(__file__).parents[1] / "examples/supermarket").frame(0)
camera = frame.camera
columns, rows = np.meshgrid(np.arange(camera.width), np.arange(camera.height))
rays = [(columns - camera.cx) / camera.fx, (rows - camera.cy) / camera.fy, np.ones(rows.shape)]
metres = np.where(frame.depth > 0, frame.depth / 1000, np.nan)
grid = (np.stack(rays, axis=-1) * metres[..., None]).astype(np.float32)
loose = grid[frame.depth > 0]

print(f"{len(loose)} points")
for name, points in {"organised": grid, "no grid": loose[None]}.items():
    project = partial(CloudProjector(), Cloud(0, None, points))
    print(f"{name}: first {milliseconds(project):.1f} ms, then {milliseconds(project, 200):.1f} ms")

matrix = o3d.core.Tensor([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
peer = o3d.t.geometry.PointCloud(o3d.core.Tensor(loose))
project = partial(peer.project_to_depth_image, camera.width, camera.height, matrix, depth_max=65)
print(f"Open3D, given the camera: {milliseconds(project, 50):.1f} ms")

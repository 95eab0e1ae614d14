"""A recording's frames, repeated to any length, in each format that `passerby detect` reads."""

import os
import shutil
from functools import partial
from itertools import cycle, islice

import numpy as np
import open3d as o3d

from benchmarks.suite.inputs import loose_points_of
from passerby import open_source
from passerby.ros.encoding import encode
from tests import bags


def _linked(files, count, folder):
    folder.mkdir(exist_ok=True)
    for number, file in enumerate(islice(cycle(files), count)):
        os.link(file, folder / f"{number:06}{file.suffix}")


def png(recording, count, folder):
    shutil.copy(recording / "camera.yaml", folder)
    _linked(sorted(recording.glob("depth/*.png")), count, folder / "depth")
    return folder


def npy(recording, count, folder):
    shutil.copy(recording / "camera.yaml", folder)
    frames = [frame.depth for frame in open_source(recording)]
    np.save(folder / "stack.npy", list(islice(cycle(frames), count)))
    return folder / "stack.npy"


def bag(storage, recording, count, folder):
    def messages():
        for number, frame in enumerate(islice(cycle(open_source(recording)), count)):
            stamp = bags.START + number / 30
            for topic, message in encode(frame, stamp).items():
                if number == 0 or topic != "/tf_static":
                    yield topic, stamp, message

    return bags.write_bag(folder / "bag", messages(), storage)


def cloud(suffix, recording, count, folder):
    files = []
    for frame in open_source(recording):
        files.append(folder / f"{frame.number}{suffix}")
        points = o3d.t.geometry.PointCloud(o3d.core.Tensor(loose_points_of(frame)))
        o3d.t.io.write_point_cloud(str(files[-1]), points)
    _linked(files, count, folder / "clouds")
    return folder / "clouds"


def carmen(scans, path):
    """The format has no angles, so each turn is read as a half one."""
    with path.open("w") as log:
        for scan in open_source(scans):
            ranges = " ".join(f"{metres:.3f}" for metres in np.nan_to_num(scan.ranges))
            print("FLASER", len(scan.ranges), ranges, "0 " * 6, scan.stamp, "robot 0", file=log)
    return path


IMAGES = {
    "PNG folder": png,
    "NumPy stack": npy,
    "ROS 1 bag, LZ4": partial(bag, "ros1-lz4"),
    "ROS 2 SQLite bag": partial(bag, "sqlite3"),
    "MCAP, Zstandard": partial(bag, "mcap-zstd"),
}
CLOUDS = {"PCD folder": partial(cloud, ".pcd"), "PLY folder": partial(cloud, ".ply")}

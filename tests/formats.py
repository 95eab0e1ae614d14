"""A small, sound file of each format, and how it is read."""

import gzip
from functools import partial

import numpy as np
from bags import DEPTH, INFO, START, WRITERS, camera_info, image, tf, write_bag
from PIL import Image
from pypcd4 import Encoding, PointCloud
from support import EXAMPLE

from passerby import Camera
from passerby.labelling.sheet import read_checked
from passerby.recordings.folder import read_moments
from passerby.recordings.maps import read_map
from passerby.recordings.opening import open_source

PIXELS = np.arange(1000, 1048, dtype=np.uint16).reshape(6, 8)
POINTS = np.linspace(1, 2, 30, dtype=np.float32).reshape(10, 3)
MAP = "image: map.png\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\n"
MAP += "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
PLY = "ply\nformat {} 1.0\nelement vertex 10\n"
PLY += "property float x\nproperty float y\nproperty float z\nend_header\n"
LOG = b"FLASER 3 1 2 3 0 0 0 0 0 0 5.5 host 5.5\n" * 3


def readings(path):
    return list(open_source(path))


def _bag(storage, folder):
    messages = [(INFO, START, camera_info(8, 6)), ("/tf", START, tf("odom", "base_link"))]
    messages += [(DEPTH, START + step, image(PIXELS)) for step in range(3)]
    path = write_bag(folder / "bag", messages, storage)
    return next(path.glob("bag*")) if path.is_dir() else path, partial(readings, path)


def _metadata(folder):
    return folder / "bag/metadata.yaml", _bag("mcap", folder)[1]


def _saved(name, save, folder):
    save(folder / name)
    return folder / name, partial(readings, folder / name)


def _written(name, data, read, folder):
    (folder / name).write_bytes(data)
    return folder / name, partial(read, folder / name)


def _tum(folder):
    Image.fromarray(PIXELS).save(folder / "1.png")
    index = b"# depth\n1.5 1.png\n2.5 1.png\n"
    return _written("depth.txt", index, lambda _: readings(folder), folder)


def _map(damaged, picture, folder):
    (folder / "map.yaml").write_text(MAP.replace("map.png", picture))
    Image.new("L", (8, 6), 254).save(folder / picture)
    return folder / damaged, partial(read_map, folder)


_FILES = {
    "camera.yaml": ((EXAMPLE / "camera.yaml").read_bytes(), Camera.from_yaml),
    "labels.csv": ((EXAMPLE / "labels.csv").read_bytes(), read_checked),
    "frames.csv": (b"frame,stamp,x,y,yaw_deg\n0,1,2,3,4\n", lambda path: read_moments(path.parent)),
    "a.log": (LOG, readings),
    "robot.log": (b"ROBOTLASER1 0 -1 2 1 80 0 0 3 1 2 3 0 0 0 0 5.5 host 5.5\n", readings),
    "a.log.gz": (gzip.compress(LOG, mtime=0), readings),
    "text.ply": (PLY.format("ascii").encode() + b"1 2 3\n" * 10, readings),
    "binary.ply": (PLY.format("binary_little_endian").encode() + POINTS.tobytes(), readings),
}
_SAVERS = {f"a.{kind}": Image.fromarray(PIXELS).save for kind in ("png", "pgm", "tiff")}
_SAVERS["a.npy"] = partial(np.save, arr=np.stack([PIXELS] * 2))
for form in ("ascii", "binary", "binary_compressed"):
    _SAVERS[f"{form}.pcd"] = partial(
        PointCloud.from_xyz_points(np.tile(POINTS, (3, 1))).save, encoding=Encoding(form)
    )

# Each takes a folder, and gives the file and a function that reads it.
SAMPLES = {
    **{storage: partial(_bag, storage) for storage in WRITERS},
    **{name: partial(_written, name, *how) for name, how in _FILES.items()},
    **{name: partial(_saved, name, save) for name, save in _SAVERS.items()},
    **{name: partial(_map, name, name) for name in ("map.png", "map.pgm", "map.bmp")},
    "map.yaml": partial(_map, "map.yaml", "map.png"),
    "metadata.yaml": _metadata,
    "depth.txt": _tum,
}

"""What labelCloud needs beside the labels: its settings, its classes and the clouds."""

import configparser
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFont
from pypcd4 import Encoding, PointCloud

from passerby.files import atomically, write_json
from passerby.labelling.boxes import SIDE_M
from passerby.pictures.depth import COLOURS
from passerby.recordings.labels import POSTURES
from passerby.sensors.camera import Camera

CLOUDS, LABELS, CLASSES = "pointclouds", "labels", "_classes.json"
_CEILING_M = 2.4  # labelCloud looks from above
_SPACING_M = 0.025

# labelCloud reads this in place of its defaults, so every key must be here.
_SETTINGS: dict[str, dict[str, object]] = {
    "FILE": {
        "pointcloud_folder": CLOUDS,
        "label_folder": LABELS,
        "class_definitions": f"{LABELS}/{CLASSES}",
        "calib_folder": "calib",
        "segmentation_folder": f"{LABELS}/segmentation",
        "image_folder": CLOUDS,
    },
    "POINTCLOUD": {
        "point_size": 2.0,
        "colorless_color": "0.9, 0.9, 0.9",
        "colorless_colorize": True,
        "std_translation": 0.03,
        "std_zoom": 0.0025,
        "color_with_label": False,
        "label_color_mix_ratio": 0.3,
    },
    "LABEL": {
        "export_precision": 8,
        "std_boundingbox_length": SIDE_M,
        "std_boundingbox_width": SIDE_M,
        "std_boundingbox_height": 1.7,
        "std_translation": 0.03,
        "std_rotation": 0.5,
        "std_scaling": 0.03,
        "min_boundingbox_dimension": 0.01,
        "propagate_labels": False,  # it would put people into frames that have none
    },
    "USER_INTERFACE": {
        "z_rotation_only": True,
        "show_floor": True,
        "show_orientation": False,
        "background_color": "30, 32, 40",
        "viewing_precision": 2,
        "near_plane": 0.1,
        "far_plane": 300,
        "keep_perspective": True,
        "show_2d_image": False,
        "delete_box_after_assign": False,
    },
}


def write_settings(folder: Path) -> None:
    """Settings that are there stay, since labelCloud keeps the user's own in the same file."""
    classes = [{"name": name, "id": k, "color": COLOURS[name]} for k, name in enumerate(POSTURES)]
    write_json(
        folder / LABELS / CLASSES,
        {"classes": classes, "default": 0, "type": "object_detection", "format": "centroid_abs"},
    )
    if not (folder / "config.ini").exists():
        settings = configparser.ConfigParser()
        settings.read_dict(_SETTINGS)
        with atomically(folder / "config.ini") as partial, partial.open("w") as file:
            settings.write(file)


class FloorPoints:
    """A frame's readings in the floor frame, with no ceiling, and thinned where they crowd."""

    def __init__(self, camera: Camera) -> None:
        assert camera.mount is not None
        self._rays = (camera.rays() @ camera.mount.rotation().T).astype(np.float32)
        self._lens = np.array([0, 0, camera.mount.height_m], np.float32)
        self._unit_m = np.float32(camera.depth_unit_m)
        # A pixel is needed only from where the next coarser grid would be too sparse.
        rows, columns = np.indices((camera.height, camera.width))
        grid = np.gcd(np.gcd(rows, columns), 8)
        self._nearest_m = np.where(grid == 8, 0, _SPACING_M * camera.fx / (2 * grid))

    def __call__(self, depth: NDArray[np.uint16]) -> NDArray[np.float32]:
        metres = depth * self._unit_m
        used = (metres > self._nearest_m) & (depth < 65535)
        points = self._rays[used] * metres[used, None] + self._lens
        # With the lens among them there is always a point, which labelCloud needs.
        return np.vstack([points[points[:, 2] < _CEILING_M], self._lens])


def lettering(text: str) -> NDArray[np.float32]:
    """Points that spell `text` on the floor, to be read from above."""
    mask = ImageFont.load_default(60).getmask(text)
    rows, columns = np.nonzero(np.array(mask).reshape(mask.size[::-1]))
    # labelCloud colours by height, and so needs more than one.
    return np.asarray(np.column_stack([columns, -rows, rows / 10]) * 0.03, np.float32)


def write_cloud(path: Path, points: NDArray[np.float32]) -> None:
    PointCloud.from_xyz_points(points).save(path, Encoding.BINARY)

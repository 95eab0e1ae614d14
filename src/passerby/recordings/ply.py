"""The vertices of a PLY file."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from trimesh.exchange.ply import load_ply

from passerby.recordings.clouds import HEADER_BYTES, check_size, reading


def read_ply(path: Path) -> NDArray[np.float32]:
    with reading(path, "PLY"), path.open("rb") as file:
        vertex = re.search(rb"(?m)^\s*element\s+vertex\s+(\d+)", file.read(HEADER_BYTES))
        if vertex is None:
            raise ValueError("its header names no vertices")
        check_size(path, count := int(vertex[1]))
        file.seek(0)
        # Without materials, no texture file that the header names is opened.
        content = load_ply(file, fix_texture=False, skip_materials=True)
        points = np.asarray(content.get("vertices", ()), np.float32).reshape(1, -1, 3)
        if points.shape[1] != count:
            raise ValueError(f"{points.shape[1]} of its {count} points are there")
        return points

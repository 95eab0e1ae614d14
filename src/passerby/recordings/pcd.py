"""PCL's point cloud files."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pypcd4 import MetaData, PointCloud

from passerby.recordings.clouds import check_size, header_lines, reading, xyz

_MAX_VALUES_A_POINT = 4096
_BEST_LZF_RATIO = 88  # three bytes stand for at most 264
_HEADER_LINES = 10  # the library reads no more, and so would miss what is checked here


def read_pcd(path: Path) -> NDArray[np.float32]:
    """As PCL does, this leaves the points as they are whatever the VIEWPOINT says."""
    with reading(path, "PCD 0.7"), path.open("rb") as file:
        header = _checked_header(path, file)
        if header.data.value == "ascii":  # pypcd4 takes a space at a line's end for a column
            fields = np.loadtxt(file, header.build_dtype(), ndmin=1, max_rows=header.points + 1)
        else:
            file.seek(0)
            fields = PointCloud.from_fileobj(file).pc_data
        points = xyz(fields, header.points)
    organised = header.points and header.width * header.height == header.points
    return points.reshape(header.height, header.width, 3) if organised else points[None]


def _checked_header(path: Path, file: BinaryIO) -> Any:
    """The library allocates whatever a header claims."""
    lines = header_lines(file, "DATA")
    if sum(line[:1] not in ("", "#") for line in lines) > _HEADER_LINES:
        raise ValueError(f"its header has over {_HEADER_LINES} lines")
    header = MetaData.parse_header(lines)
    if sum(header.count) > _MAX_VALUES_A_POINT:
        raise ValueError(f"a point has over {_MAX_VALUES_A_POINT} values")
    needed = stored = unpacked = header.points * header.build_dtype().itemsize
    if header.points and "compressed" in header.data.value:
        stored, unpacked = struct.unpack("<II", file.read(8))
    check_size(path, header.points, max(needed, stored, unpacked))
    if unpacked > _BEST_LZF_RATIO * stored:
        raise ValueError(f"{stored} bytes cannot unpack to {unpacked}")
    if header.data.value != "ascii" and stored > path.stat().st_size:
        raise ValueError(f"some of its {header.points} points are not there")
    return header

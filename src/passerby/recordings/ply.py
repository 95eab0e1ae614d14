"""The vertices of a PLY file.

plyfile is under the GPL, and trimesh refuses PCL's files, whose faces have no properties.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.recordings.clouds import check_size, header_lines, reading, xyz

_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2"}
_TYPES |= {"int": "i4", "uint": "u4", "float": "f4", "double": "f8"}
_TYPES |= {np.dtype(kind).name: kind for kind in _TYPES.values()}  # int8 to float64


def read_ply(path: Path) -> NDArray[np.float32]:
    with reading(path, "PLY"), path.open("rb") as file:
        form, count, vertex = _parse_header(header_lines(file, "end_header"))
        check_size(path, count, count * vertex.itemsize)
        if form == "ascii":
            return xyz(np.loadtxt(file, vertex, ndmin=1, max_rows=count), count)[None]
        return xyz(np.fromfile(file, vertex, count), count)[None]


def _parse_header(lines: list[str]) -> tuple[str, int, np.dtype[np.void]]:
    form, count, fields = "", None, []
    for line in lines:
        match line.split():
            case ["format", form, _]:
                pass
            case ["element", *_] if count is not None:
                break
            case ["element", "vertex", number] if number.isdecimal():
                count = int(number)
            case ["element", name, number] if number != "0":
                raise ValueError(f"it starts with {number} of {name}, and not with vertices")
            case ["property", kind, *_, name] if count is not None:
                fields.append((name, _TYPES[kind]))
    if count is None or form not in _BYTE_ORDERS:
        raise ValueError("its header names no format or no vertices")
    return form, count, np.dtype([(name, _BYTE_ORDERS[form] + kind) for name, kind in fields])

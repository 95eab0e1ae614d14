"""What the readers of cloud files have in common."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError

MAX_POINTS = 2**22
MAX_BYTES = 2**28
_HEADER_BYTES = 2**16


def header_lines(file: BinaryIO, last: str) -> list[str]:
    """Up to the line that starts with `last`. Comments come in any encoding."""
    lines = [""]
    while not lines[-1].startswith(last):
        line = file.readline(_HEADER_BYTES)
        if not line or file.tell() > _HEADER_BYTES:
            raise ValueError(f"its header has no {last} line")
        lines.append(line.decode(errors="replace").strip())
    return lines


def xyz(fields: NDArray[np.void], count: int) -> NDArray[np.float32]:
    if len(fields) != count:
        raise ValueError(f"{len(fields)} of its {count} points are there")
    return np.stack([fields[axis] for axis in "xyz"], axis=-1).astype(np.float32)


def check_size(path: Path, points: int, unpacked_bytes: int = 0) -> None:
    if points > MAX_POINTS or max(path.stat().st_size, unpacked_bytes) > MAX_BYTES:
        raise PasserbyError(
            f"{path}: over the limit of {MAX_POINTS:,} points and {MAX_BYTES >> 20} MiB. "
            "Give one frame of a depth camera, not a map."
        )


@contextmanager
def reading(path: Path, format_name: str) -> Iterator[None]:
    """The libraries raise whatever a bad file happens to cause."""
    try:
        with catch_warnings(action="ignore"):
            yield
    except (ValueError, LookupError, TypeError, RuntimeError, struct.error) as error:
        cause = str(error).partition("\n")[0][:100]
        raise PasserbyError(
            f"{path}: not a whole {format_name} file with x, y and z ({cause}). "
            "Copy or export it again."
        ) from None

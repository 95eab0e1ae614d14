"""What the readers of cloud files have in common."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from warnings import catch_warnings

from passerby.errors import PasserbyError

MAX_POINTS = 2**22
MAX_BYTES = 2**28
HEADER_BYTES = 2**16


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

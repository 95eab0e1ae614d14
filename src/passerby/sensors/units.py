"""Depth in floats, as the 16-bit millimetres that everything else reads."""

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError

MILLIMETRE = 0.001
FURTHEST_M = 65.5  # what 16 bits of millimetres hold


def to_millimetres(depth: NDArray[np.floating], unit_m: float = 1.0) -> NDArray[np.uint16]:
    """NaN, infinities and whatever else 16 bits cannot hold become 0, for no reading."""
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.multiply(depth, unit_m * 1000, dtype=np.float32, order="C")
        readable = (steps > 0) & (steps < 65534)
        steps += 0.5
        millimetres: NDArray[np.uint16] = steps.astype(np.uint16)
    millimetres *= readable
    return millimetres


def cannot_be_metres(depth: NDArray[np.floating]) -> bool:
    readings = _some_readings(depth)
    return bool(np.count_nonzero(readings > FURTHEST_M) > 0.95 * readings.size)


def from_metres(depth: NDArray[np.floating]) -> NDArray[np.uint16]:
    """For floats that a caller has promised to be metres."""
    if cannot_be_metres(depth):
        raise PasserbyError(
            f"the depth's median is {np.median(_some_readings(depth)):.0f}, which cannot be "
            "metres. Divide float millimetres by 1000."
        )
    return to_millimetres(depth)


def from_floats(depth: NDArray[np.floating]) -> tuple[NDArray[np.uint16], bool]:
    """A `Frame`'s `depth` and `metric`. What cannot be metres is kept as a count of steps."""
    metric = not cannot_be_metres(depth)
    return to_millimetres(depth, 1.0 if metric else MILLIMETRE), metric


def _some_readings(depth: NDArray[np.floating]) -> NDArray[np.floating]:
    sample = depth[::16, ::16].astype(np.float64)
    return sample[(sample > 0) & (sample < 65535)]

"""Tells a laser's returns from its codes for none."""

import cython
from cython.cimports.libc.math import NAN
from cython.cimports.passerby.sensors.kernels.arrays import AnyFloats, Floats


def keep_within(ranges: AnyFloats, low: cython.float, high: cython.float, out: Floats) -> None:
    """What is not from `low` to `high` becomes NaN. The rest of a longer `out` stays."""
    if out.shape[0] < ranges.shape[0]:
        raise ValueError("the buffer does not fit the scan")
    for beam in range(ranges.shape[0]):
        metres: cython.float = ranges[beam]
        out[beam] = metres if (metres >= low) & (metres <= high) else NAN

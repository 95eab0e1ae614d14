"""Rigid motions as TF gives them: x, y, z, then a unit quaternion's x, y, z, w."""

import math

import numpy as np

from passerby.sensors.pose import Transform

Motion = tuple[float, ...]


def to_matrix(motion: Motion) -> Transform:
    *shift, x, y, z, w = motion
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), shift[0]],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), shift[1]],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), shift[2]],
            [0, 0, 0, 1],
        ]
    )


def from_matrix(transform: Transform) -> Motion:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = transform[:3, :3].tolist()
    # Each row is the quaternion times four of one of its own terms. The largest is the surest.
    multiples = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    row = multiples[multiples.diagonal().argmax()]
    return (*transform[:3, 3].tolist(), *(row / np.linalg.norm(row)).tolist())


def between(start: Motion, end: Motion, share: float) -> Motion:
    """Along the straight line, and at a steady rate through the shorter turn."""
    turns = list(zip(start[3:], end[3:], strict=True))
    cosine = sum(a * b for a, b in turns)
    angle = math.acos(min(abs(cosine), 1))
    before, after = 1 - share, share
    if angle > 1e-6:
        before, after = (math.sin(part * angle) / math.sin(angle) for part in (before, after))
    after = math.copysign(after, cosine)
    shift = (a + share * (b - a) for a, b in zip(start[:3], end[:3], strict=True))
    return (*shift, *(before * a + after * b for a, b in turns))

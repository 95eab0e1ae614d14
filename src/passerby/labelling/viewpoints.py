"""A recording has one lens and one mount, and an input may have many."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera, Mount

MAX_TILT_DEG, MAX_RISE_M = 1.5, 0.05
_COMPARED = 150


def commonest(cameras: Sequence[Camera]) -> Camera:
    """The camera that serves the most frames. Each of `cameras` has its frame's mount."""
    some = cameras[:: math.ceil(len(cameras) / _COMPARED)]
    served = ([b for b in some if same_lens(a, b) and same_mount(a, b)] for a in some)
    group = max(served, key=len)
    central = min(group, key=lambda a: sum(_gap(a, b) for b in group))
    # A cloud's view widens as more of it is seen.
    lenses = (camera for camera in cameras if same_lens(camera, central))
    return replace(max(lenses, key=lambda lens: lens.width * lens.height), mount=central.mount)


def same_lens(a: Camera, b: Camera) -> bool:
    """Whether their images differ only in where they are cut off."""
    return (
        math.isclose(a.fx, b.fx, rel_tol=0.003)
        and math.isclose(a.fy, b.fy, rel_tol=0.003)
        and a.depth_unit_m == b.depth_unit_m
        and (a.distortion == b.distortion or math.dist(a.lens(), b.lens()) < 0.003)
    )


def same_mount(a: Camera, b: Camera) -> bool:
    return _gap(a, b) <= 1


def _gap(a: Camera, b: Camera) -> float:
    """Between the mounts, as a share of what is allowed."""
    assert a.mount is not None
    assert b.mount is not None
    tilt_deg = math.degrees(math.dist(_up(a.mount), _up(b.mount)))
    return max(tilt_deg / MAX_TILT_DEG, abs(a.mount.height_m - b.mount.height_m) / MAX_RISE_M)


def _up(mount: Mount) -> tuple[float, float, float]:
    pitch, roll = math.radians(mount.pitch_deg), math.radians(mount.roll_deg)
    return math.sin(pitch), math.cos(pitch) * math.sin(roll), math.cos(pitch) * math.cos(roll)


def reframed(depth: NDArray[np.uint16], own: Camera, wanted: Camera) -> NDArray[np.uint16]:
    """Padded or cut, so that each reading stays on its ray. The two have the same lens."""
    top, left = round(wanted.cy - own.cy), round(wanted.cx - own.cx)
    padding = [
        (max(top, 0), max(wanted.height - own.height - top, 0)),
        (max(left, 0), max(wanted.width - own.width - left, 0)),
    ]
    return np.pad(depth, padding)[max(-top, 0) :, max(-left, 0) :][: wanted.height, : wanted.width]

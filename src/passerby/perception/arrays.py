"""A reading that was made in Python may hold any array. These give the forms that readers do."""

from dataclasses import replace

import numpy as np

from passerby.errors import PasserbyError
from passerby.sensors.readings import Cloud, Frame
from passerby.sensors.units import from_metres


def in_steps(frame: Frame) -> Frame:
    """Floats are metres, as for a `Detector`."""
    depth = np.asarray(frame.depth)
    if depth.ndim == 3 and depth.shape[2] == 1:
        depth = depth[..., 0]
    if depth.ndim != 2 or not (depth.dtype.kind == "f" or depth.dtype.str[1:] == "u2"):
        raise PasserbyError(
            f"the depth array is {depth.dtype} of shape {depth.shape}. "
            "Pass one channel of uint16 in the camera's unit, or of floats in metres."
        )
    if depth.dtype.kind != "f":
        return frame if depth is frame.depth else replace(frame, depth=depth)
    frame = replace(frame, depth=from_metres(depth), metric=True)  # type: ignore[arg-type]
    return frame.seen_by(frame.camera) if frame.camera else frame


def as_grid(cloud: Cloud) -> Cloud:
    """A plain list of points is one row."""
    points = np.asarray(cloud.points)
    if points.ndim not in (2, 3) or points.shape[-1] != 3 or points.dtype.kind != "f":
        raise PasserbyError(
            f"the cloud is {points.dtype} of shape {points.shape}. "
            "Pass floats in metres, of shape (rows, columns, 3) or (points, 3)."
        )
    return replace(cloud, points=points if points.ndim == 3 else points[None])

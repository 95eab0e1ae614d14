"""The camera that a CameraInfo describes."""

import re
from dataclasses import replace

from passerby.errors import PasserbyError
from passerby.ros.messages import Message
from passerby.sensors.camera import Camera

# The last two are the RealSense SDK's names.
_OPENCV_MODELS = {"", "plumb_bob", "rational_polynomial", "brown conrady", "modified brown conrady"}
_FISHEYE = re.compile("equidistant|fisheye|kannala|theta")
_RECTIFIED = re.compile(r"(^|[/_])rect(ified)?($|[/_])")


def read_cameras(info: Message, image_topic: str) -> list[Camera]:
    """The calibrated camera and then, if there is binning or a region, what they leave of it."""
    rectified = bool(_RECTIFIED.search(image_topic))
    if rectified and info.p[0] > 0:
        fx, _, cx, _, _, fy, cy, *_ = info.p.tolist()
    else:
        fx, _, cx, _, fy, cy, *_ = info.k.tolist()
    if fx == 0:
        raise PasserbyError(
            "it is all zeros, as an uncalibrated camera's is. "
            "Calibrate the camera, or give its intrinsics with --camera."
        )
    whole = Camera(info.width, info.height, fx, fy, cx, cy, () if rectified else _distortion(info))
    across, down, region = info.binning_x or 1, info.binning_y or 1, info.roi
    part = replace(
        whole,
        width=(region.width or info.width) // across,
        height=(region.height or info.height) // down,
        fx=fx / across,
        fy=fy / down,
        cx=(cx - region.x_offset) / across,
        cy=(cy - region.y_offset) / down,
    )
    return [whole] if part == whole else [whole, part]


def _distortion(info: Message) -> tuple[float, ...]:
    model, coefficients = info.distortion_model.lower(), info.d.tolist()
    if not any(coefficients) and not _FISHEYE.search(model):
        return tuple(coefficients[:8])
    if model not in _OPENCV_MODELS or any(coefficients[8:]):
        raise PasserbyError(
            f"its distortion, {info.distortion_model[:40]!r} with {len(coefficients)} "
            "coefficients, is not supported. Use the camera's rectified depth or its point cloud."
        )
    return tuple(coefficients[:8])

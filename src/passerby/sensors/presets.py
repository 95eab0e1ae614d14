"""Cameras by name. The values are nominal: a device's own calibration is better."""

from os import PathLike
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.sensors.camera import KINECT2, Camera

PRESETS = {
    "kinect2": KINECT2,
    # What ROS's OpenNI drivers publish for a device that nobody has calibrated.
    "kinect1": Camera(640, 480, 575.816, 575.816, 314.5, 235.5),
    "xtion": Camera(640, 480, 570.342, 570.342, 314.5, 235.5),
    # Depth that is registered to the colour image, as the TUM RGB-D benchmark advises reading it.
    "tum": Camera(640, 480, 525.0, 525.0, 319.5, 239.5, depth_unit_m=0.0002),
}


def is_preset(name_or_yaml: str | PathLike[str]) -> bool:
    return str(name_or_yaml).lower() in PRESETS


def find_camera(name_or_yaml: str | PathLike[str]) -> Camera:
    if is_preset(name_or_yaml):
        return PRESETS[str(name_or_yaml).lower()]
    if not Path(name_or_yaml).exists():
        raise PasserbyError(
            f"{name_or_yaml}: no such camera file or preset. "
            f"Give a camera's YAML, or one of {', '.join(PRESETS)}."
        )
    return Camera.from_yaml(name_or_yaml)

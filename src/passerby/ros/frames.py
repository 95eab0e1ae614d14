"""What a TF frame is, by its name."""

import re

# Not `*_base_link`: that is as often the foot of a camera or of an arm.
BASE = re.compile(r"(.*[/_])?base_footprint|(.*/)?base_link")
ODOMETRY = re.compile(r"(.*[/_])?odom(etry|_combined|_frame)?")
_MAP = re.compile(r"(.*/)?(map|world)")


def is_world(frame: str) -> bool:
    """Whether the frame stays behind as the robot drives."""
    return bool(ODOMETRY.fullmatch(frame) or _MAP.fullmatch(frame))

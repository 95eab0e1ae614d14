"""What can be wrong with a stream of depth, in the words that its user reads."""

from dataclasses import dataclass

from passerby.sensors.camera import Mount
from passerby.sensors.floor import NO_FLOOR

OF_ANOTHER_LASER = "laser_"  # starts the codes of a laser that does not lead
_GIVE_MOUNT = "give the mount: --mount HEIGHT,PITCH,ROLL, or `mount:` in the YAML"


@dataclass(frozen=True)
class Problem:
    """`message` names the cause and the fix. If `fatal`, any answer would be wrong."""

    code: str
    message: str
    fatal: bool


BLIND = Problem(
    "blind",
    "a frame has next to no readings, or only noise. "
    "Check that the lens is clear and nothing is right before it.",
    False,
)
NO_FRAMES = Problem(
    "empty", "there are no frames. Check the topic, and that the sensor was running.", True
)
NO_READINGS = Problem(
    "empty",
    "every frame has next to no readings. Check that the lens is uncovered and the emitter is on.",
    True,
)
NO_INTRINSICS = Problem(
    "no_intrinsics",
    "the camera's intrinsics are unknown. Record or publish its CameraInfo, "
    "or give --camera with a YAML file or a preset such as kinect2.",
    True,
)
ROBOT_UNKNOWN = Problem(
    "robot_unknown",
    "the cloud is in a world frame, and TF does not say where the robot is in it, so positions are "
    "from that frame's origin. Record or publish TF down to base_link, or use the camera's own "
    "cloud.",
    False,
)
FLOOR_NOT_FOUND = Problem(
    "no_floor",
    f"{NO_FLOOR} Check the depth unit and turn the camera to open floor, or {_GIVE_MOUNT}.",
    True,
)
FLOOR_HIDDEN = Problem(
    "floor_unseen",
    "the floor has been hidden for a while, so its last fit is held. "
    "If the camera has moved since, turn it to open floor.",
    False,
)


def in_yaml(mount: Mount) -> str:
    """To be pasted."""
    return (
        f"{{height_m: {mount.height_m:.2f}, pitch_deg: {mount.pitch_deg:z.1f}, "
        f"roll_deg: {mount.roll_deg:z.1f}}}"
    )


def frozen(frames: int, fatal: bool) -> Problem:
    return Problem(
        "frozen",
        f"the stream is frozen: {frames} frames in a row are the same, with none of a camera's "
        "noise. Restart the camera's driver; in a simulator, turn the sensor's noise on.",
        fatal,
    )


def presumed_upright(mount: Mount) -> Problem:
    return Problem(
        "floor_presumed",
        "a wall or the ceiling looks as much like the floor, so the camera is taken to be "
        f"upright, at {in_yaml(mount)}. If it is not, {_GIVE_MOUNT}.",
        False,
    )


def wrong_mount(stated: Mount, measured: Mount, fatal: bool) -> Problem:
    return Problem(
        "wrong_mount",
        f"the mount is given as {in_yaml(stated)}, but the floor in view says {in_yaml(measured)}. "
        "Correct the mount, or leave it out to have it fitted.",
        fatal,
    )


def sunken(stated: Mount, share: float) -> Problem:
    return Problem(
        "wrong_mount",
        f"with the mount {in_yaml(stated)}, {share:.0%} of the readings are beneath the floor. "
        "Check the mount (positive pitch looks down) and the depth unit.",
        True,
    )


def tf_disagrees(base: str, measured: Mount, tilt_deg: float) -> Problem:
    return Problem(
        "tf_disagrees",
        f"TF has the camera {tilt_deg:.0f}° from what the floor says, {in_yaml(measured)}, which "
        f"is used. Correct the transform from {base or 'the base'} to the camera's optical frame.",
        False,
    )


def tf_unchecked(base: str, mount: Mount) -> Problem:
    return Problem(
        "floor_unseen",
        f"no floor has been seen yet, so {base or 'the base'} is taken to be on it, with the "
        f"camera at {in_yaml(mount)}. If it is not, {_GIVE_MOUNT}.",
        False,
    )

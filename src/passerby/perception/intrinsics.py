"""Whether intrinsics are for the image's resolution."""

from passerby.perception.problems import Problem
from passerby.sensors.camera import Camera

_FIX = "Give the CameraInfo or YAML of the depth stream at this resolution."


def check_size(camera: Camera, shape: tuple[int, ...]) -> Problem | None:
    height, width = shape
    if (width, height) == (camera.width, camera.height):
        return None
    message = (
        f"the image is {width}×{height}, but the intrinsics are for "
        f"{camera.width}×{camera.height}. {_FIX}"
    )
    if width * camera.height == height * camera.width:
        message += (
            f" If the image was resized, scale fx, fy, cx and cy by {width / camera.width:g}."
        )
    return Problem("wrong_resolution", message, True)


def check_centre(camera: Camera, mount_confirmed: bool) -> Problem | None:
    """A lens's axis is within a few percent of the middle, unless the image has been cropped.
    A floor that is where the mount says shows that it has."""
    across, down = 2 * camera.cx / camera.width - 1, 2 * camera.cy / camera.height - 1
    if mount_confirmed or max(abs(across), abs(down)) < 0.2:
        return None
    return Problem(
        "wrong_resolution",
        f"the principal point ({camera.cx:.0f}, {camera.cy:.0f}) suits an image of about "
        f"{2 * camera.cx:.0f}×{2 * camera.cy:.0f}, not {camera.width}×{camera.height}. {_FIX} "
        "If the image is cropped, give its mount.",
        fatal=across * down > 0 and min(abs(across), abs(down)) > 0.1,
    )

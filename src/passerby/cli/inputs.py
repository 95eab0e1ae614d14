"""What `detect` and `inspect` do alike with an input, and how they describe it."""

import math
from collections.abc import Iterator, Sequence

from passerby.sensors.camera import Mount
from passerby.sensors.presets import find_camera
from passerby.sensors.readings import Cloud, Frame, Scan, Source

_MOUNT_SOURCES = {"stated": "as stated", "tf": "from TF", "floor": "fitted to the floor"}


def stated_mount(numbers: Sequence[float] | None, camera: str | None) -> Mount | None:
    """A camera's file also says how a cloud's sensor is mounted."""
    if numbers:
        return Mount(*numbers)
    return None if camera is None else find_camera(camera).mount


def views(source: Source) -> Iterator[Frame | Cloud]:
    return (reading for reading in source if not isinstance(reading, Scan))


def describe_camera(source: Source, frame: Frame, stated: str | None) -> str:
    if (camera := frame.camera) is None:
        return "unknown"
    lens = f"{camera.width}×{camera.height}, focal length {camera.fx:.1f}"
    if source.kind == "cloud":
        return f"{lens}, fitted to the cloud"
    origin = stated or ("CameraInfo" if source.topic else "the input's folder")
    return f"{lens}, {camera.depth_unit_m:g} m a step, from {origin}"


def describe_laser(scan: Scan) -> str:
    beams, step = len(scan.ranges), abs(math.degrees(scan.angle_step))
    to_base = scan.placement.to_base
    flipped = ", upside down" if to_base is not None and to_base[2, 2] < 0 else ""
    return f"{beams} beams, {step:.3g}° apart, over {beams * step:.0f}°{flipped}"


def describe_mount(mount: Mount | None, origin: str | None) -> str:
    if mount is None:
        return "unknown"
    angles = f"pitch {mount.pitch_deg:z.1f}°, roll {mount.roll_deg:z.1f}°"
    return f"{mount.height_m:.2f} m high, {angles}, {_MOUNT_SOURCES[origin or 'stated']}"

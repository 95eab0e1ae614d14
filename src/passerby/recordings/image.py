"""One depth image on disk."""

import warnings
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from passerby.errors import PasserbyError
from passerby.sensors.camera import Camera


def read_depth(path: Path, camera: Camera) -> NDArray[np.uint16]:
    try:
        # The size is checked before any pixel is decoded, so Pillow's own warning adds nothing.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["PNG"]) as image:
            _check(path, image, camera)
            return np.asarray(image, np.uint16)
    except UnidentifiedImageError:
        raise PasserbyError(f"{path}: not a PNG image. Save depth as a 16-bit PNG.") from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise PasserbyError(f"{path}: {error.strerror}. Check the path.") from None
        raise PasserbyError(f"{path}: damaged ({error}). Copy or record it again.") from None


def _check(path: Path, image: Image.Image, camera: Camera) -> None:
    if image.mode != "I;16":
        kind = "an 8-bit" if image.mode in ("1", "L", "LA") else "a colour"
        raise PasserbyError(
            f"{path}: {kind} image, which holds no distances. "
            "Save the camera's raw depth as a 16-bit greyscale PNG."
        )
    if image.size != (camera.width, camera.height):
        raise PasserbyError(
            f"{path}: the image is {image.width}×{image.height} but the camera is "
            f"{camera.width}×{camera.height}. Give the camera YAML for this resolution."
        )


def write_depth(path: Path, depth: NDArray[np.uint16]) -> None:
    # Sensor noise has no repeats for zlib to find: run lengths are as small, and much quicker.
    Image.fromarray(depth).save(path, "PNG", compress_level=1, compress_type=zlib.Z_RLE)

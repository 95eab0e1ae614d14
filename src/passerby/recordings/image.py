"""One depth image on disk: PNG, PGM or TIFF."""

import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, UnidentifiedImageError

from passerby.errors import PasserbyError, explain
from passerby.sensors.camera import MAX_SIDE_PIXELS, Camera

_SAVE_RAW = "Save the camera's raw depth as a 16-bit greyscale PNG."


def read_image(path: Path) -> NDArray[Any]:
    """The values as they were stored, in integers or floats."""
    try:
        # The size is checked before any pixel is decoded, so Pillow's own warning adds nothing.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=["PNG", "PPM", "TIFF"]) as image,
        ):
            _check(path, image)
            if image.format == "PPM" and image.mode == "I":
                _keep_scale(image)
            return np.asarray(image)
    except UnidentifiedImageError:
        raise PasserbyError(f"{path}: not a PNG, PGM or TIFF of depth. {_SAVE_RAW}") from None
    except MemoryError:  # Pillow asks for as much as a PNG's chunk claims to hold
        raise PasserbyError(f"{path}: damaged, or memory is short. Copy it again.") from None
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except (OSError, SyntaxError, ValueError, TypeError, OverflowError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise PasserbyError(explain(error, path)) from None
        raise PasserbyError(f"{path}: damaged ({error}). Copy or record it again.") from None


def _check(path: Path, image: Image.Image) -> None:
    if max(image.size) > MAX_SIDE_PIXELS:
        raise _too_large(path)
    if not image.mode.startswith(("I", "F")):
        kind = "an 8-bit" if image.mode in ("1", "L", "LA") else "a colour"
        raise PasserbyError(f"{path}: {kind} image, which holds no distances. {_SAVE_RAW}")
    if getattr(image, "is_animated", False):
        raise PasserbyError(f"{path}: holds several images. Save each in a file of its own.")


def _too_large(path: Path) -> PasserbyError:
    return PasserbyError(f"{path}: over {MAX_SIDE_PIXELS} pixels a side. Give a smaller image.")


def _keep_scale(image: ImageFile.ImageFile) -> None:
    """Pillow would stretch a PGM's values, so that the maximum in its header became 65535."""
    (tile,) = image.tile
    plain = tile.codec_name == "ppm_plain"
    codec, arguments = ("ppm_plain", ("L", 65535)) if plain else ("raw", "I;16B")
    image.tile = [tile._replace(codec_name=codec, args=arguments)]


def read_depth(path: Path, camera: Camera) -> NDArray[np.uint16]:
    """One image of a recording, which must be as its camera says."""
    depth = read_image(path)
    if depth.dtype != np.uint16:
        raise PasserbyError(f"{path}: its values are {depth.dtype}. {_SAVE_RAW}")
    if depth.shape != (camera.height, camera.width):
        raise PasserbyError(
            f"{path}: the image is {depth.shape[1]}×{depth.shape[0]} but the camera is "
            f"{camera.width}×{camera.height}. Give the camera YAML for this resolution."
        )
    return depth


def write_depth(path: Path, depth: NDArray[np.uint16]) -> None:
    # Sensor noise has no repeats for zlib to find: run lengths are as small, and much quicker.
    Image.fromarray(depth).save(path, "PNG", compress_level=1, compress_type=zlib.Z_RLE)

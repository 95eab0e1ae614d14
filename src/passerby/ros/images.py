"""The depth in an Image or a CompressedImage."""

import struct
import warnings
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.ros.kernels.rvl import decode_rvl
from passerby.ros.messages import IMAGE, Message
from passerby.sensors.camera import MAX_SIDE_PIXELS

Pixels = NDArray[Any]  # uint16 or float32

DEPTH_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_SIGNATURES = (b"\x89PNG", b"II*\0", b"MM\0*")
_DEPTH_HEADER = struct.Struct("<4xff")  # compressedDepth's: the method, then the quantisation
_RVL_HEADER = struct.Struct("<II")


def read_pixels(message: Message) -> Pixels:
    """The values as they were published, and a view of the message's own where they can be."""
    return _raw(message) if message.__msgtype__ == IMAGE else _compressed(message)


def _raw(image: Message) -> Pixels:
    if image.encoding not in DEPTH_ENCODINGS:
        raise _not_depth(image.encoding)
    _check_size(image.width, image.height)
    pixel = np.dtype("<>"[bool(image.is_bigendian)] + DEPTH_ENCODINGS[image.encoding])
    row = image.width * pixel.itemsize
    # Some publishers leave `step` at zero, or count it in pixels.
    step = row if len(image.data) == row * image.height else image.step
    if step < row or len(image.data) != step * image.height:
        raise PasserbyError(
            f"{len(image.data)} bytes are not a {image.width}×{image.height} {image.encoding} "
            f"image with a step of {image.step}. Check what publishes it."
        )
    rows = image.data.reshape(image.height, step)[:, :row]
    return np.require(rows.view(pixel), pixel.newbyteorder("="), ["C", "A"])


def _compressed(image: Message) -> Pixels:
    data = memoryview(image.data)
    if bytes(data[:4]) in _SIGNATURES:
        return _picture(data, image.format)
    payload = data[_DEPTH_HEADER.size :]
    if "rvl" in image.format:
        pixels: Pixels = _rvl(payload)
    elif bytes(payload[:4]) in _SIGNATURES:
        pixels = _picture(payload, image.format)
    elif "compressedDepth" in image.format or not data:
        raise _damaged("it holds no PNG")
    else:
        raise _not_depth(image.format)
    if not image.format.startswith("32F"):
        return pixels
    scale, offset = _DEPTH_HEADER.unpack_from(data)
    if not (0 < scale < np.inf and np.isfinite(offset)):
        raise _damaged("its header has no quantisation")
    with np.errstate(all="ignore"):
        metres = scale / (pixels.astype(np.float32) - offset)
    return np.where(pixels > 0, metres, np.float32(0))


def _picture(data: memoryview, described_as: str) -> Pixels:
    from PIL import Image  # not on the way to a raw stream's first detection

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=["PNG", "TIFF"]) as picture,
        ):
            if picture.mode not in ("I;16", "I;16B", "F"):
                raise _not_depth(f"{described_as} (8-bit or colour)")
            _check_size(*picture.size)
            return np.asarray(picture, np.float32 if picture.mode == "F" else np.uint16)
    except (OSError, SyntaxError, ValueError, TypeError, Image.DecompressionBombError):
        raise _damaged("its PNG or TIFF does not decode") from None


def _rvl(data: memoryview) -> NDArray[np.uint16]:
    if len(data) >= _RVL_HEADER.size:
        width, height = _RVL_HEADER.unpack_from(data)
        _check_size(width, height)
        pixels = np.zeros(width * height, np.uint16)
        if decode_rvl(data[_RVL_HEADER.size :], pixels):
            return pixels.reshape(height, width)
    raise _damaged("its RVL does not decode")


def _check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE_PIXELS and 0 < height <= MAX_SIDE_PIXELS):
        raise PasserbyError(
            f"the image is {width}×{height}. Each side must be from 1 to {MAX_SIDE_PIXELS} pixels."
        )


def _not_depth(encoding: str) -> PasserbyError:
    return PasserbyError(
        f"the image is {encoding[:60]!r}, which holds no distances. "
        "Choose a depth topic: 16UC1, mono16 or 32FC1, raw or compressedDepth."
    )


def _damaged(cause: str) -> PasserbyError:
    return PasserbyError(f"the compressed image is damaged: {cause}. Check what publishes it.")

"""NumPy's `.npy`: one depth image, or a stack of them."""

from pathlib import Path
from tokenize import TokenError
from typing import Any
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.sensors.camera import MAX_SIDE_PIXELS

_SAVE = "Save (height, width) or (frames, height, width), as uint16 or floats, with numpy.save."


def map_stack(path: Path) -> NDArray[Any]:
    """Shaped (frames, height, width). Mapping reads nothing yet, and cannot unpickle."""
    try:
        with catch_warnings(action="ignore"):  # the header is parsed as a Python literal
            array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, SyntaxError, TokenError, OverflowError, TypeError) as error:
        raise PasserbyError(f"{path}: not a whole array of numbers ({error}). {_SAVE}") from None
    stack = array[..., 0] if array.ndim > 2 and array.shape[-1] == 1 else array
    stack = stack[None] if stack.ndim == 2 else stack
    numbers = stack.dtype.kind in "uif" and stack.dtype.itemsize > 1
    # So narrow an array is a list of points, or an image with channels.
    if not numbers or stack.ndim != 3 or stack.shape[2] <= 4 or not stack.size:
        raise PasserbyError(f"{path}: {array.dtype} of shape {array.shape} is not depth. {_SAVE}")
    if max(stack.shape[1:]) > MAX_SIDE_PIXELS:
        raise PasserbyError(
            f"{path}: its shape {array.shape} is over {MAX_SIDE_PIXELS} pixels a side. {_SAVE}"
        )
    return stack


def read_layer(path: Path, layer: int | None) -> NDArray[Any]:
    """With no `layer`, the only one. Mapping afresh keeps the pages read so far out of memory."""
    stack = map_stack(path)
    if layer is None and len(stack) > 1:
        raise PasserbyError(f"{path}: a stack of {len(stack)} frames. Give this file alone.")
    return np.array(stack[layer or 0])

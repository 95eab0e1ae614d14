"""A ROS map, read as map_server reads it."""

import cmath
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image
from pydantic import ConfigDict, Field, field_validator, model_validator

from passerby.errors import PasserbyError
from passerby.settings import Settings, read_yaml

PLACES = ("room", "corridor", "doorway", "hallway")
MAX_SIDE_CELLS = 10_000
FREE, UNKNOWN, OCCUPIED = 254, 205, 0  # as map_saver writes them


class _MapFile(Settings):
    model_config = ConfigDict(extra="ignore")

    image: str
    resolution: float = Field(ge=0.005, le=0.5)
    origin: tuple[float, float, float]
    negate: bool
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)
    mode: Literal["trinary", "scale", "raw"] = "trinary"

    @field_validator("mode", mode="before")
    @classmethod
    def _in_any_case(cls, mode: Any) -> Any:
        return mode.lower() if isinstance(mode, str) else mode

    @model_validator(mode="after")
    def _thresholds_rise(self) -> Self:
        if self.free_thresh > self.occupied_thresh:
            raise ValueError("free_thresh is above occupied_thresh, so swap them")
        return self


@dataclass(frozen=True)
class Map:
    """Row 0 is the image's top. `origin` is its lower left corner: x, y, and yaw in radians."""

    free: NDArray[np.bool_]
    occupied: NDArray[np.bool_]
    resolution_m: float
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    notes: tuple[str, ...] = ()

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and column of a point in the map's frame, or None if it is off the map."""
        left, bottom, yaw = self.origin
        cells = complex(x - left, y - bottom) * cmath.rect(1 / self.resolution_m, -yaw)
        rows, columns = self.free.shape
        inside = 0 <= cells.real < columns and 0 <= cells.imag < rows
        return (rows - 1 - int(cells.imag), int(cells.real)) if inside else None

    def shades(self) -> NDArray[np.uint8]:
        shades = np.full(self.free.shape, UNKNOWN, np.uint8)
        shades[self.free], shades[self.occupied] = FREE, OCCUPIED
        return shades


def read_map(path: Path) -> Map:
    if path.is_dir():
        path = path / "map.yaml"
    if path.suffix.lower() in (".png", ".pgm", ".bmp"):
        raise PasserbyError(f"{path}: an image has no scale. Give the map's YAML file.")
    stated = read_yaml(path, _MapFile)
    with open_picture(path.parent / stated.image) as image:
        shades, opaque = _shades(image, stated.mode)
    if stated.mode == "raw":  # the value is the occupancy in percent, and any other is unknown
        occupancy, opaque = shades / np.float32(100), shades <= 100
    else:
        occupancy = (shades if stated.negate else 255 - shades) / np.float32(255)
    free = (occupancy < stated.free_thresh) & opaque
    if not free.any():
        raise PasserbyError(f"{path}: no cell is free. Check `negate` and `free_thresh`.")
    notes = []
    if (free & (shades == UNKNOWN)).any() and (shades >= FREE).any():
        notes.append(
            f"With free_thresh {stated.free_thresh:g}, the grey of unknown cells counts as free, "
            "as it does for map_server. Set it to 0.196 to leave them out."
        )
    occupied = (occupancy > stated.occupied_thresh) & opaque
    return Map(free, occupied, stated.resolution, stated.origin, tuple(notes))


def image_of(path: Path) -> Path:
    """The image that a map's YAML file names."""
    return path.parent / read_yaml(path, _MapFile).image


def _shades(image: Image.Image, mode: str) -> tuple[NDArray[np.float32], NDArray[np.bool_] | bool]:
    """From 0 to 255, and which pixels count. In trinary mode, opacity is one more channel."""
    if image.mode.startswith("I"):
        return np.asarray(image, np.float32) / np.float32(257), True
    if image.mode in ("1", "L") and not image.has_transparency_data:
        return np.asarray(image.convert("L"), np.float32), True
    pixels = np.asarray(image.convert("RGBA"))
    channels = 4 if mode == "trinary" and image.has_transparency_data else 3
    shades = pixels[..., :channels].mean(axis=2, dtype=np.float32)
    return shades, pixels[..., 3] == 255 if mode == "scale" else True


@contextmanager
def open_picture(path: Path) -> Iterator[Image.Image]:
    too_large = f"{path}: over {MAX_SIDE_CELLS} cells a side. Crop it, or make its cells larger."
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Pillow's, of a size that is checked here
            Image.open(path, formats=["PNG", "PPM", "BMP", "JPEG", "TIFF"]) as image,
        ):
            if max(image.size) > MAX_SIDE_CELLS:
                raise PasserbyError(too_large)
            yield image
    except Image.DecompressionBombError:
        raise PasserbyError(too_large) from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "not a whole PNG, PGM or BMP"
        raise PasserbyError(f"{path}: {cause}. Check the file.") from None


def write_map(folder: Path, grid: Map) -> None:
    Image.fromarray(grid.shades()).save(folder / "map.png")
    stated = {"image": "map.png", "resolution": grid.resolution_m, "origin": list(grid.origin)}
    stated |= {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
    (folder / "map.yaml").write_text(
        yaml.safe_dump(stated, sort_keys=False, default_flow_style=None)
    )

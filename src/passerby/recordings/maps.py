"""A ROS map, read as map_server reads it."""

import cmath
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image
from pydantic import AfterValidator, ConfigDict, Field, model_validator

from passerby.errors import PasserbyError, accessing, explain
from passerby.files import check_case
from passerby.settings import Settings, read_yaml, with_slashes

PLACES = ("room", "corridor", "doorway", "hallway")
MAX_SIDE_CELLS = 10_000
FREE, UNKNOWN, OCCUPIED = 254, 205, 0  # as map_saver writes them
_BAND_ROWS = 256


class _MapFile(Settings):
    model_config = ConfigDict(extra="ignore")

    image: Annotated[str, AfterValidator(with_slashes)]
    resolution: float = Field(ge=0.005, le=0.5)
    origin: tuple[float, float, float]
    negate: bool
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)
    mode: Literal["trinary", "scale", "raw"] = "trinary"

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


def map_file(path: Path) -> Path:
    """A building's folder stands for its map."""
    with accessing(path):
        if not path.is_dir():
            return path
        check_case(path / "map.yaml")
    return path / "map.yaml"


def read_map(path: Path) -> Map:
    path = map_file(path)
    if path.suffix.lower() in (".png", ".pgm", ".bmp"):
        raise PasserbyError(f"{path}: an image has no scale. Give the map's YAML file.")
    stated = read_yaml(path, _MapFile)
    source, notes = _find_image(path.parent, stated), []
    if source != path.parent / stated.image:
        notes.append(f"{stated.image} is not there, so {source} is read in its place.")
    with open_picture(source) as image:
        free, occupied = np.empty((2, image.height, image.width), bool)
        any_white = any_free_grey = False
        for rows, band in bands(image):
            greys, occupancy = _occupancy(band, stated)
            free[rows] = occupancy < stated.free_thresh
            occupied[rows] = occupancy > stated.occupied_thresh
            any_white |= bool((greys >= FREE).any())
            any_free_grey |= bool((free[rows] & (greys == UNKNOWN)).any())
    if not free.any():
        raise PasserbyError(f"{path}: no cell is free. Check `negate` and `free_thresh`.")
    if any_white and any_free_grey:
        notes.append(
            "The grey of unknown cells counts as free, as it does for map_server. To leave them "
            "out, set free_thresh to 0.196, and save the image with no alpha channel."
        )
    return Map(free, occupied, stated.resolution, stated.origin, tuple(notes))


def image_of(path: Path) -> Path:
    """The image that a map's YAML file names."""
    return _find_image(path.parent, read_yaml(path, _MapFile))


def _find_image(folder: Path, stated: _MapFile) -> Path:
    """map_saver may name it by its place on the robot, so one of that name in `folder` will do."""
    named = folder / stated.image
    beside = folder / named.name
    with suppress(OSError):
        if named.exists():
            return named
    with suppress(OSError):
        if beside.is_file():
            return beside
    return named


def bands(image: Image.Image) -> Iterator[tuple[slice, Image.Image]]:
    """Some rows at a time, so that a large map is never held as floats."""
    for top in range(0, image.height, _BAND_ROWS):
        bottom = min(top + _BAND_ROWS, image.height)
        yield slice(top, bottom), image.crop((0, top, image.width, bottom))


def _occupancy(
    image: Image.Image, stated: _MapFile
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each pixel's grey from 0 to 255, and its occupancy from 0 to 1 or NaN."""
    alpha = None
    if image.mode.startswith("I"):
        greys = np.asarray(image, float) / 257
    elif image.mode in ("1", "L") and not image.has_transparency_data:
        greys = np.asarray(image.convert("L"), float)
    else:
        pixels = np.asarray(image.convert("RGBA"))
        greys = pixels[..., :3].mean(axis=2)
        alpha = pixels[..., 3] if image.has_transparency_data else None
    if stated.mode == "raw":  # the value is the occupancy in percent, and any other is unknown
        return greys, np.where(greys <= 100, greys / 100, np.nan)
    shades = greys
    if alpha is not None and stated.mode == "trinary":  # opacity is one more channel
        shades = (3 * greys + alpha) / 4
    elif alpha is not None:
        shades = np.where(alpha == 255, greys, np.nan)
    return greys, (shades if stated.negate else 255 - shades) / 255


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
    except MemoryError:
        raise PasserbyError(f"{path}: damaged, or too large for the memory. Check it.") from None
    except Image.DecompressionBombError:
        raise PasserbyError(too_large) from None
    except (OSError, SyntaxError, ValueError, TypeError, OverflowError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise PasserbyError(explain(error, path)) from None
        raise PasserbyError(f"{path}: not a whole PNG, PGM or BMP. Check the file.") from None


def write_map(folder: Path, grid: Map) -> None:
    Image.fromarray(grid.shades()).save(folder / "map.png")
    stated = {"image": "map.png", "resolution": grid.resolution_m, "origin": list(grid.origin)}
    stated |= {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
    (folder / "map.yaml").write_text(
        yaml.safe_dump(stated, sort_keys=False, default_flow_style=None)
    )

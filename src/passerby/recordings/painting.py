"""A map's places: `places.png` as a paint program saves it, and `split.yaml`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import NonNegativeInt

from passerby.errors import PasserbyError
from passerby.files import atomically, check_case, is_there
from passerby.recordings.maps import PLACES, Map, bands, open_picture, read_map
from passerby.settings import Settings, read_yaml

PAINTING, SPLIT = "places.png", "split.yaml"
COLOURS = np.array([(0, 0, 0), (86, 180, 233), (240, 228, 66), (213, 94, 0), (0, 158, 115)])
LEGEND = ", ".join(
    f"#{bytes(rgb.tolist()).hex()} {name}" for name, rgb in zip(PLACES, COLOURS[1:], strict=True)
)
_TOLERANCE = 40  # of each channel, for a brush's soft edge or a colour that was picked by eye
_MOST_STRAY = 0.05

PixelBox = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt, NonNegativeInt]


class _Split(Settings):
    train: PixelBox
    test: PixelBox


@dataclass(frozen=True)
class PaintedMap:
    """`places` is 0 where unlabelled, and else 1 more than the index in `PLACES`."""

    path: Path
    grid: Map
    places: NDArray[np.uint8]

    def part(self, split: str) -> NDArray[np.uint8]:
        """The labelled free cells in the split's box. With no `split.yaml`, all of them."""
        places = self.places * self.grid.free
        if not is_there(file := self.path / SPLIT):
            return places
        boxes = read_yaml(file, _Split)
        inside = {name: np.zeros(places.shape, bool) for name in ("train", "test")}
        for name, (left, top, right, bottom) in boxes:
            inside[name][top:bottom, left:right] = True
            if not places[inside[name]].any():
                raise PasserbyError(f"{file}: {name} has no painted cell. Give [x0, y0, x1, y1].")
        if places[inside["train"] & inside["test"]].any():
            raise PasserbyError(f"{file}: train and test share painted cells. Move them apart.")
        return np.asarray(places * inside[split])


def open_painted(path: Path) -> PaintedMap:
    for name in ("map.yaml", PAINTING, SPLIT):
        check_case(path / name)
    grid = read_map(path / "map.yaml")
    places = read_places(path / PAINTING)
    if cause := misfit(places, grid):
        raise PasserbyError(f"{path / PAINTING}: {cause}")
    return PaintedMap(path, grid, places)


def misfit(places: NDArray[np.uint8], grid: Map) -> str | None:
    """Why a painting cannot be this map's, and the fix."""
    if places.shape == grid.free.shape:
        return None
    size, map_size = ("{1}×{0}".format(*array.shape) for array in (places, grid.free))
    return f"is {size}, and the map is {map_size}. Paint it at the map's size."


def read_places(path: Path) -> NDArray[np.uint8]:
    """From the indices, or from the colours that `write_places` gives them. Paint programs
    reorder a palette, or drop it. Greys, such as a map's own, are unlabelled."""
    with open_picture(path) as image:
        places, coloured = np.empty((image.height, image.width), np.uint8), 0
        for rows, band in bands(image):
            places[rows], count = _by_colour(band)
            coloured += count
        indices = np.asarray(image) if image.mode in ("L", "P") else None
    if np.count_nonzero(places) > (1 - _MOST_STRAY) * coloured:
        return places
    if indices is not None and indices.max() <= len(PLACES):
        return indices
    raise PasserbyError(f"{path}: its colours name no places. Paint with {LEGEND}.")


def _by_colour(image: Image.Image) -> tuple[NDArray[np.uint8], int]:
    """The places, and how many pixels have any colour at all."""
    pixels = np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]
    packed, counts = np.unique(pixels, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4).astype(np.int16)
    coloured = (np.ptp(colours[:, :3], axis=1) > _TOLERANCE) & (colours[:, 3] > 127)
    gaps = np.abs(colours[:, None, :3] - COLOURS).max(axis=2)
    places = gaps.argmin(axis=1) * (coloured & (gaps.min(axis=1) <= _TOLERANCE))
    return places.astype(np.uint8)[packed.searchsorted(pixels)], int(counts[coloured].sum())


def write_places(path: Path, places: NDArray[np.uint8]) -> None:
    image = Image.fromarray(places)
    image.putpalette(COLOURS.ravel().tolist())
    with atomically(path) as partial:
        image.save(partial, "PNG")

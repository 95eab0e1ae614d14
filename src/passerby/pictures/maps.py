"""A map's places as a picture, with axes in the map's frame and a legend."""

import cmath
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from passerby.recordings.maps import PLACES, Map
from passerby.recordings.painting import COLOURS

_PLOT_PIXELS, _LEAST_WIDTH = 1000, 560
_LEFT, _TOP, _RIGHT, _BOTTOM = 80, 34, 30, 64
_FINE = 2  # samples to a pixel's side, which keeps thin walls
_WHITE = 255  # where the map ends
_MOST_TICKS = 8


def draw_places(grid: Map, places: NDArray[np.uint8], caption: str = "") -> Image.Image:
    """x points right and y up, however the map's origin is turned."""
    low, high = _known_part(grid)
    scale = _PLOT_PIXELS / max((high - low).real, (high - low).imag)
    plot = _plot(grid, places, low, high, scale)
    size = max(_LEAST_WIDTH, _LEFT + plot.width + _RIGHT), _TOP + plot.height + _BOTTOM
    picture = Image.new("RGB", size, "white")
    picture.paste(plot, (_LEFT, _TOP))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(14)
    bottom = _TOP + plot.height
    pen.rectangle((_LEFT - 1, _TOP - 1, _LEFT + plot.width, bottom), outline="black")
    pen.text((_LEFT, 9), caption, "black", font)
    for x in _ticks(low.real, high.real, scale):
        at = _LEFT + (x - low.real) * scale
        pen.line((at, bottom, at, bottom + 5), "black")
        pen.text((at, bottom + 8), f"{x:.10g} m", "black", font, anchor="mt")
    for y in _ticks(low.imag, high.imag, scale):
        at = bottom - (y - low.imag) * scale
        pen.line((_LEFT - 6, at, _LEFT - 1, at), "black")
        pen.text((_LEFT - 9, at), f"{y:.10g} m", "black", font, anchor="rm")
    for k, (name, colour) in enumerate(zip(PLACES, COLOURS[1:].tolist(), strict=True)):
        left, top = _LEFT + 110 * k, bottom + 36
        pen.rectangle((left, top, left + 16, top + 16), tuple(colour), "black")
        pen.text((left + 23, top), name, "black", font)
    return picture


def _known_part(grid: Map) -> tuple[complex, complex]:
    """Its lower left and upper right, in the map's frame. SLAM leaves wide unknown margins."""
    known = grid.free | grid.occupied
    rows, columns = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
    xs, ys = (columns[0], columns[-1] + 1), (len(known) - rows[-1] - 1, len(known) - rows[0])
    cell = cmath.rect(grid.resolution_m, grid.origin[2])
    corners = complex(*grid.origin[:2]) + cell * np.array([complex(x, y) for x in xs for y in ys])
    return (
        complex(corners.real.min(), corners.imag.min()),
        complex(corners.real.max(), corners.imag.max()),
    )


def _plot(
    grid: Map, places: NDArray[np.uint8], low: complex, high: complex, scale: float
) -> Image.Image:
    # Indices above the places' are a map's own greys. Occupied cells are 0, which is black.
    image = Image.fromarray(np.where(places > 0, places, grid.shades()))
    image.putpalette([*COLOURS.ravel().tolist(), *np.arange(len(COLOURS), 256).repeat(3).tolist()])
    to_cells = cmath.rect(1 / grid.resolution_m, -grid.origin[2])
    first = (complex(low.real, high.imag) - complex(*grid.origin[:2])) * to_cells
    step, extent = to_cells / scale / _FINE, (high - low) * scale
    matrix = step.real, step.imag, first.real, -step.imag, step.real, image.height - first.imag
    size = _FINE * math.ceil(extent.real), _FINE * math.ceil(extent.imag)
    turned = image.transform(size, Image.Transform.AFFINE, matrix, fillcolor=_WHITE)
    return turned.convert("RGB").reduce(_FINE)


def _ticks(low: float, high: float, scale: float) -> Iterator[float]:
    least = _PLOT_PIXELS / _MOST_TICKS / scale
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(decade * k for k in (1, 2, 5, 10) if decade * k >= least)
    return (step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1))

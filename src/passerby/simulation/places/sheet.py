"""A floor plan being drawn, in metres."""

import cmath
from collections.abc import Iterable

from PIL import Image, ImageDraw

from passerby.recordings.maps import PLACES
from passerby.simulation.places.layout import Space

# A cell is 0 where unknown, and a place's index in `places.png` where free.
INK = {place: index for index, place in enumerate(PLACES, 1)}
SOLID, UNLABELLED = len(PLACES) + 1, len(PLACES) + 2
_MARGIN_M = 1.0


class Sheet:
    """Points are x + iy."""

    def __init__(self, width_m: float, height_m: float, cell_m: float) -> None:
        self.cell_m = cell_m
        far = self._pixel(complex(width_m + _MARGIN_M, height_m + _MARGIN_M))
        self.image = Image.new("L", far)
        self._pen = ImageDraw.Draw(self.image)

    def _pixel(self, point: complex) -> tuple[int, int]:
        x, y = point.real + _MARGIN_M, point.imag + _MARGIN_M
        return round(x / self.cell_m), round(y / self.cell_m)

    def fill(self, space: Space, ink: int) -> None:
        corners = complex(space.x0, space.y0), complex(space.x1, space.y1)
        self.image.paste(ink, (*self._pixel(corners[0]), *self._pixel(corners[1])))

    def polygon(self, corners: Iterable[complex]) -> None:
        self._pen.polygon([self._pixel(corner) for corner in corners], SOLID)

    def block(self, centre: complex, width: float, depth: float, turn: float = 0) -> None:
        half, heading = complex(width, depth) / 2, cmath.rect(1, turn)
        corners = half, half.conjugate(), -half, -half.conjugate()
        self.polygon(centre + heading * corner for corner in corners)

    def dot(self, centre: complex, radius: float) -> None:
        self._pen.circle(self._pixel(centre), max(1, radius / self.cell_m), SOLID)

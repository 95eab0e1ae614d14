"""Pictures of a laser's scan from above, with its people."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from passerby.people import People
from passerby.pictures.style import BACKGROUND, HEADER, draw_rings, name_of
from passerby.sensors.laser import points_of
from passerby.sensors.readings import Scan

_SIDE = 600
_WIDEST_ROOM_M, _FURTHEST_M = 10, 30  # further walls would leave legs too small to see
_PERSON_M = 0.35
_RETURN, _PERSON, _LASER = "#dce6f0", "#2ee86b", "#ffc933"


class ScanPainter:
    """The laser is in the middle, with its x up and its y to the left."""

    def __init__(self) -> None:
        self._font = ImageFont.load_default(14)
        self._reach_m = 3  # only grows, so that an animation does not jump about

    def __call__(
        self, scan: Scan, people: People, caption: str, marks: Sequence[tuple[float, float]] = ()
    ) -> Image.Image:
        """`marks` are spots to ring."""
        returns = points_of(scan)
        places = [complex(person.x, person.y) for person in people]
        spots = [complex(*mark) for mark in marks]
        wanted = [abs(spot) + 0.6 for spot in (*places, *spots)]
        if returns.size:
            wanted.append(min(float(np.quantile(np.abs(returns), 0.9)), _WIDEST_ROOM_M))
        self._reach_m = min(math.ceil(max([self._reach_m, *wanted])), _FURTHEST_M)
        scale = _SIDE / 2 / self._reach_m

        def pixel(point: complex) -> tuple[float, float]:
            return _SIDE / 2 - point.imag * scale, HEADER + _SIDE / 2 - point.real * scale

        picture = Image.new("RGB", (_SIDE, _SIDE + HEADER), BACKGROUND)
        draw = ImageDraw.Draw(picture)
        x, y = pixel(0)
        draw_rings(draw, (x, y), self._reach_m, scale, self._font)
        draw.polygon([(x, y - 8), (x - 5, y + 5), (x + 5, y + 5)], _LASER)
        for point in returns[np.abs(returns) < 2 * self._reach_m].tolist():
            draw.circle(pixel(point), 1, _RETURN)
        radius = max(_PERSON_M * scale, 6)
        for person, (x, y) in zip(people, map(pixel, places), strict=True):
            draw.circle((x, y), radius, outline=_PERSON, width=2)
            text = f"{name_of(person)}  {person.score:.2f}".strip()
            draw.text((x, y - radius - 2), text, _PERSON, self._font, "mb")
        for spot in spots:
            draw.circle(pixel(spot), radius + 5, outline="magenta", width=3)
        draw.rectangle((0, 0, _SIDE, HEADER - 1), "black")
        draw.text((6, 4), caption + (": blind" if people.blind else ""), "white", self._font)
        return picture

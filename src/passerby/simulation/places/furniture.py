"""What stands in a space, as a map shows it."""

import cmath
import math

import numpy as np

from passerby.simulation.chance import Rng, pick
from passerby.simulation.places.layout import Space
from passerby.simulation.places.sheet import Sheet


def add_structure(rng: Rng, sheet: Sheet, space: Space) -> None:
    """Chamfers, shafts, partitions and pillars, which even a bare plan has."""
    (width, depth), narrow = space.size, min(space.size)
    if space.place == "room":
        for x, inwards_x in ((space.x0, 1), (space.x1, -1)):
            for y, inwards_y in ((space.y0, 1j), (space.y1, -1j)):
                if rng.random() < 0.1:
                    corner = complex(x, y)
                    a, b = rng.uniform(0.1, 0.4, 2) * (inwards_x * width, inwards_y * depth)
                    shaft = [corner + a + b] * pick(rng, (0, 1))
                    sheet.polygon([corner, corner + a, *shaft, corner + b])
        if rng.random() < 0.12:
            _against_a_wall(rng, sheet, space, 0.12, narrow * rng.uniform(0.2, 0.6))
    if rng.random() < 0.3:
        for _ in range(rng.poisson((width + depth) / 6)):
            _against_a_wall(rng, sheet, space, rng.uniform(0.3, 0.8), rng.uniform(0.1, 0.35))
    if narrow > 6 and rng.random() < 0.3:
        pitch, radius = rng.uniform(3, 7), rng.uniform(0.12, 0.35)
        for x in np.arange(space.x0 + pitch, space.x1 - 1, pitch):
            for y in np.arange(space.y0 + pitch, space.y1 - 1, pitch):
                sheet.dot(complex(x, y), radius)


def furnish(rng: Rng, sheet: Sheet, space: Space, density: float, cluttered: bool) -> None:
    area, perimeter, room = math.prod(space.size), 2 * sum(space.size), space.place == "room"
    density *= rng.uniform(0.3, 1.5) * {"room": 1, "corridor": 0.15, "hallway": 0.12}[space.place]
    density *= min(1, (50 / area) ** 0.4) if room else 1
    for _ in range(rng.poisson(density * perimeter / 8)):
        depth = rng.uniform(0.3, 0.8 if room else 0.45)
        _against_a_wall(rng, sheet, space, rng.uniform(0.4, 2.4), depth)
    for _ in range(rng.poisson(density * perimeter / 10 * (cluttered and room))):
        depth = min(rng.uniform(0.5, 1.8), min(space.size) / 2.5)  # a desk's side, or a screen
        _against_a_wall(rng, sheet, space, rng.uniform(0.06, 0.8), depth)
    if space.place != "corridor":
        leg = rng.uniform(0.025, 0.08)
        for _ in range(rng.poisson(density * area / 9)):
            _table(rng, sheet, _anywhere(rng, space, 0.9), leg, min(space.size))
    for _ in range(rng.poisson(density * area * 0.8 * cluttered)):
        largest = (1.3, 0.5) if room and rng.random() < 0.25 else (0.5, 0.2)
        width, depth = rng.uniform(0.04, largest)
        sheet.block(_anywhere(rng, space, 0), width, depth, rng.uniform(0, math.pi))


def _anywhere(rng: Rng, space: Space, margin: float) -> complex:
    inner = space.shrunk(min(margin, min(space.size) / 2.1))
    return complex(rng.uniform(inner.x0, inner.x1), rng.uniform(inner.y0, inner.y1))


def _against_a_wall(rng: Rng, sheet: Sheet, space: Space, width: float, depth: float) -> None:
    axis = int(rng.random() * sum(space.size) > space.size[0])
    width = min(width, 0.8 * space.size[axis])
    along = space.span(axis)[0] + width / 2 + rng.random() * (space.size[axis] - width)
    low, high = space.span(1 - axis)
    across = pick(rng, (low + depth / 2, high - depth / 2))
    centre = complex(across, along) if axis else complex(along, across)
    sheet.block(centre, width, depth, axis * math.pi / 2)


def _table(rng: Rng, sheet: Sheet, centre: complex, leg: float, room_m: float) -> None:
    """A solid block, four legs with a chair or two, or the many legs round a meeting table."""
    turn = pick(rng, (0, math.pi / 2, 0, math.pi / 2, rng.uniform(0, math.pi)))
    width, depth, kind = rng.uniform(0.8, 2), rng.uniform(0.6, 1), rng.random()
    if kind < 0.15:
        sheet.block(centre, width, depth, turn)
        return
    corners = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) / 2
    legs = [width * corners.real + 1j * depth * corners.imag]
    if kind > 0.85 and room_m > 4:
        along = np.arange(-width, width, rng.uniform(0.35, 0.6))
        legs = [along + 1j * side * (depth + row) for side in (-1, 1) for row in (-0.3, 0.15)]
    else:
        seats = rng.uniform(-width, width, rng.integers(3)) / 2 + 1j * (depth / 2 + 0.3)
        legs += [seat + 0.42 * corners for seat in seats]
    for spot in np.concatenate(legs):
        sheet.dot(centre + cmath.rect(1, turn) * spot, leg)

"""Desks, tables and cabinets, with what people leave on them."""

from dataclasses import replace

import numpy as np

from passerby.simulation.chance import Rng, pick, sign
from passerby.simulation.world.building import Piece
from passerby.simulation.world.furniture.clutter import foliage, small_thing
from passerby.simulation.world.furniture.seating import in_use, plain_chair
from passerby.simulation.world.shapes import (
    NO_RETURN,
    Mesh,
    box,
    boxes,
    grid,
    lathe,
    material,
    merge,
)


def monitor(rng: Rng) -> Mesh:
    """A screen on a foot; its glass often gives no reading."""
    width, lift, shade = rng.uniform(0.34, 0.68), rng.uniform(0.06, 0.2), material(rng, 0.35)
    tall = width * rng.uniform(0.56, 0.85)
    thick = 0.36 if rng.random() < 0.12 else 0.05
    glass = pick(rng, (NO_RETURN, 0.03, 0.3))
    return merge(
        [
            box((0, 0, lift + tall / 2), (thick, width, tall), shade),
            box((thick / 2, 0, lift + tall / 2), (0.01, width - 0.04, tall - 0.04), glass),
            box((-0.04, 0, lift), (0.04, 0.08, 2 * lift), shade),
            box((0, 0, 0.01), (0.2, 0.24, 0.02), shade),
        ]
    )


def _things_on(rng: Rng, depth: float, width: float, height: float, most: int) -> list[Mesh]:
    return [
        small_thing(rng).moved(
            (rng.uniform(-0.3, 0.3) * depth, rng.uniform(-0.42, 0.42) * width, height),
            rng.uniform(0, 360),
        )
        for _ in range(rng.integers(most + 1))
    ]


def _table(rng: Rng, depth: float, width: float, height: float) -> list[Mesh]:
    leg, shade = rng.uniform(0.03, 0.07), material(rng, 0.15)
    ends = (0.05 - width / 2, width / 2 - 0.05)
    top = box((0, 0, height - 0.02), (depth, width, 0.04), shade)
    if rng.random() < 0.3:
        return [top, boxes(grid(0, ends, height / 2 - 0.01), (0.85 * depth, 0.03, height), shade)]
    legs = grid((0.05 - depth / 2, depth / 2 - 0.05), ends, height / 2 - 0.01)
    return [top, boxes(legs, (leg, leg, height), material(rng, 0.3))]


def desk(rng: Rng, width: float | None = None, screens: float = 0.8) -> Piece:
    """A desk that is used from +x; `screens` is the chance of a monitor."""
    width = width or rng.uniform(1.0, 1.8)
    depth, height = rng.uniform(0.6, 0.8), rng.uniform(0.7, 0.78)
    parts = _table(rng, depth, width, height) + _things_on(rng, depth, width, height, 4)
    if rng.random() < screens:
        for y in pick(rng, ((0.0,), (0.0,), (-0.28, 0.28))):
            place = (-0.12, y + rng.normal(0, 0.1), height)
            parts.append(monitor(rng).moved(place, rng.normal(-50 * y, 14)))
    if rng.random() < 0.5:
        size = pick(rng, ((0.55, 0.42, 0.62), (0.45, 0.2, 0.45)))
        level = height if size[1] < 0.3 and rng.random() < 0.4 else 0
        centre = (0, sign(rng) * (width / 2 - 0.25), level + size[2] / 2)
        parts.append(box(centre, size, material(rng, 0.3)))
    if rng.random() < 0.3:
        top = pick(rng, (height, height, rng.uniform(1.1, 1.6)))
        parts.append(box((-depth / 2, 0, (top + 0.25) / 2), (0.03, width, top - 0.25)))
    return Piece(merge(parts))


def tucked_in(chair: Piece) -> Piece:
    """The chair, for somebody who sits at a table."""
    return replace(chair, spots=tuple(replace(spot, at_desk=True) for spot in chair.spots))


def dining_set(rng: Rng) -> Piece:
    """A round or square table with chairs."""
    depth, width = rng.uniform(0.7, 1.0), rng.uniform(0.8, 2.0)
    if rng.random() < 0.35:
        width, radius = depth, depth / 2
        foot = pick(rng, (0.04, 0.04, radius))  # the widest is a long tablecloth
        parts = [lathe((0, 0.04, 0.7, 0.71, 0.74), (0.28, foot, foot, radius, radius))]
    else:
        parts = _table(rng, depth, width, 0.75)
    parts += _things_on(rng, depth, width, 0.75, 4)
    model, spots = tucked_in(plain_chair(rng)), []
    for side in (-1, 1):
        for y in (-width / 4, width / 4) if width > 1.2 else (0.0,):
            chair, yaw = in_use(rng, model), 90 + 90 * side + rng.normal(0, 18)
            x = side * (depth / 2 + rng.uniform(0.05, 0.4))
            parts.append(chair.mesh.moved((x, y, 0), yaw))
            spots += [spot.moved(x, y, yaw) for spot in chair.spots]
    return Piece(merge(parts), tuple(spots))


def side_table(rng: Rng) -> Piece:
    """A low or high table with a lamp, a plant or odds and ends."""
    depth, width, height = rng.uniform((0.4, 0.4, 0.35), (0.7, 1.2, 1.05))
    parts = _table(rng, depth, width, height) + _things_on(rng, depth, width, height, 3)
    if rng.random() < 0.25:
        lamp = lathe((0, 0.12, 0.28, 0.29, 0.52), (0.07, 0.1, 0.02, 0.18, 0.11))
        parts.append(lamp.moved((0, 0, height)))
    elif rng.random() < 0.25:
        parts.append(foliage(rng, 0.25, 0.5).moved((0, 0, height)))
    return Piece(merge(parts))


def cabinet(rng: Rng) -> Piece:
    """Anything from a chest of drawers to a wardrobe, locker or vending machine."""
    depth, width, height = rng.uniform((0.35, 0.4, 0.55), (0.7, 1.5, 2.1))
    parts = [box((0, 0, height / 2), (depth, width, height), material(rng))]
    parts += _things_on(rng, depth, width, height, 3)
    if height < 1.2 and rng.random() < 0.35:
        parts.append(monitor(rng).moved((0, 0, height)))
    elif rng.random() < 0.2:
        parts.append(
            box((depth / 2, 0, 0.6 * height), (0.02, 0.8 * width, 0.6 * height), NO_RETURN)
        )
    return Piece(merge(parts))


def bed(rng: Rng) -> Piece:
    """A bed with its head towards -x, and a rumpled cover."""
    width = rng.uniform(0.9, 1.8)
    parts = [box((0, 0, 0.27), (2, width, 0.45)), box((-1, 0, 0.5), (0.06, width, 1))]
    return Piece(merge(parts + _things_on(rng, 2, width, 0.45, 5)))


def bookcase(rng: Rng) -> Piece:
    """Open shelves with books and folders."""
    width, height = rng.uniform(0.5, 1.8), rng.uniform(0.9, 2.2)
    levels = np.arange(0.06, height, rng.uniform(0.3, 0.42))
    books = grid(0, np.arange(0.09 - width / 2, width / 2 - 0.05, 0.12), levels[:-1])
    books = books[rng.random(len(books)) < rng.uniform(0.3, 0.95)]
    sizes = rng.uniform((0.14, 0.08, 0.16), (0.3, 0.12, 0.3), (len(books), 3))
    books[:, 2] += sizes[:, 2] / 2
    parts = [
        boxes(grid(0, 0, levels), (0.34, width, 0.025)),
        boxes(grid(0, (-width / 2, width / 2), levels[-1] / 2), (0.34, 0.025, levels[-1])),
        boxes(books, sizes, rng.uniform(0.02, 0.9, len(books))),
    ]
    if rng.random() < 0.7:
        parts.append(box((-0.17, 0, levels[-1] / 2), (0.01, width, levels[-1])))
    return Piece(merge(parts))

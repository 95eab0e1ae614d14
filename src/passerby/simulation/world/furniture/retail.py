"""Shop fittings."""

import numpy as np

from passerby.simulation.chance import Rng, pick
from passerby.simulation.world.building import Piece
from passerby.simulation.world.furniture.clutter import small_thing
from passerby.simulation.world.furniture.tables import monitor
from passerby.simulation.world.shapes import (
    NO_RETURN,
    Array,
    Mesh,
    blob,
    box,
    boxes,
    grid,
    lathe,
    material,
    merge,
    ripples,
)
from passerby.simulation.world.wheeled import cart, wheelchair


def _shades(rng: Rng, count: int) -> Array:
    return np.where(rng.random(count) < 0.1, 0.02, rng.uniform(0.25, 0.9, count))


def shelving(rng: Rng, width: float, height: float, depth: float = 0.5) -> Piece:
    """A run of shelves, unevenly stocked."""
    spacing, pitch = rng.uniform(0.26, 0.48), rng.uniform(0.14, 0.32)
    levels = np.arange(0.15, height - 0.08, spacing)
    goods = grid(0, np.arange(pitch / 2, width - pitch / 3, pitch) - width / 2, levels)
    goods = goods[ripples(rng, goods * (1, 1, 4), 1.2) > rng.uniform(-2, -0.3)]
    low, high = (0.35 * depth, 0.65 * pitch, 0.35 * spacing), (depth, pitch, 0.9 * spacing)
    sizes = rng.uniform(low, high, (len(goods), 3))
    goods += sizes * (0.5, 0, 0.5) + (0.02 - depth / 2, 0, 0)
    posts = grid(0, (0.015 - width / 2, width / 2 - 0.015), height / 2)
    parts = [
        box((0.01 - depth / 2, 0, height / 2), (0.02, width, height)),
        box((0, 0, 0.07), (depth - 0.04, width, 0.14), 0.3),
        boxes(grid(0, 0, levels), (depth, width, 0.035)),
        boxes(posts, (depth * pick(rng, (0.1, 1.0)), 0.03, height)),
        boxes(goods, sizes, _shades(rng, len(goods))),
    ]
    return Piece(merge(parts))


def pallet(rng: Rng) -> Piece:
    """A pallet of cartons or sacks, partly sold."""
    across, along = pick(rng, ((2, 2), (2, 3), (3, 4), (2, 4)))
    depth, width = pick(rng, ((0.8, 1.2), (0.6, 0.8)))
    size = np.array([depth / across, width / along, rng.uniform(0.18, 0.36)])
    xs, ys = (np.arange(n) - (n - 1) / 2 for n in (across, along))
    layers = int(rng.uniform(0.4, 1.8) / size[2])
    goods = grid(xs, ys, np.arange(layers) + 0.5)
    tops = np.repeat(layers - rng.integers(0, pick(rng, (1, 3, 5)), across * along), layers)
    goods = goods[goods[:, 2] < tops] * size + (0, 0, 0.14)
    goods[:, :2] += rng.normal(0, 0.012, (len(goods), 2))
    parts = [box((0, 0, 0.07), (depth, width, 0.14))]
    if len(goods) < 20 and rng.random() < 0.5:
        parts += [blob(rng, centre, size * 1.1, 0.6, 0.6, 0.07) for centre in goods]
    else:
        parts.append(boxes(goods, size * 0.96, material(rng, 0.05)))
    return Piece(merge(parts))


def display(rng: Rng) -> Piece:
    """A narrow cardboard stand or a carousel, often with a header card."""
    height, width = rng.uniform(1.0, 1.7), rng.uniform(0.35, 0.8)
    parts: list[Mesh]
    if rng.random() < 0.5:
        parts = [shelving(rng, width, height, rng.uniform(0.28, 0.45)).mesh]
    else:
        reach = 0.35 * width
        goods = rng.uniform((-reach, -reach, 0.35), (reach, reach, height), (50, 3))
        parts = [
            lathe((0, 0.05, 0.06, height), (0.22, 0.22, 0.03, 0.03)),
            boxes(goods, rng.uniform(0.05, 0.2, (50, 3)), _shades(rng, 50)),
        ]
    if rng.random() < 0.6:
        parts.append(box((-0.1, 0, height + 0.13), (0.03, width * rng.uniform(0.4, 1), 0.28)))
    return Piece(merge(parts))


def freezer(rng: Rng) -> Piece:
    """A chest with a glass lid, or an upright with glass doors."""
    width, glass = rng.uniform(1.2, 2.5), pick(rng, (NO_RETURN, 0.05))
    if rng.random() < 0.6:
        lid = box((0, 0, 0.86), (0.8, width - 0.12, 0.02), glass)
        return Piece(merge([box((0, 0, 0.43), (0.95, width, 0.86)), lid]))
    doors = boxes(grid(0.35, (-width / 4, width / 4), 1.1), (0.02, width / 2 - 0.1, 1.6), glass)
    return Piece(merge([box((0, 0, 1.03), (0.7, width, 2.06)), doors]))


def produce_table(rng: Rng) -> Piece:
    """A table or dump bin heaped with goods."""
    depth, width, height = rng.uniform((0.6, 0.6, 0.55), (1.1, 1.8, 0.9))
    parts = [box((0, 0, height / 2), (depth, width, height))]
    for _ in range(rng.integers(2, 7)):
        place = (rng.uniform(-0.25, 0.25) * depth, rng.uniform(-0.35, 0.35) * width, height)
        parts.append(blob(rng, place, rng.uniform(0.25, 0.6, 3), material(rng), 0.8, 0.14))
    return Piece(merge(parts))


def checkout(rng: Rng) -> Piece:
    """A counter with a belt, a till and a lane sign."""
    width = rng.uniform(1.6, 3)
    parts = [
        box((0, 0, 0.43), (0.75, width, 0.86)),
        box((0, -0.2 * width, 0.87), (0.45, 0.55 * width, 0.02), 0.03),
        monitor(rng).moved((-0.1, 0.2 * width, 1.0), rng.uniform(0, 360)),
        box((-0.3, 0.2 * width, 1.5), (0.04, 0.04, 1.3)),
        box((-0.3, 0.2 * width, 2.2), (0.22, 0.22, 0.25)),
    ]
    parts += [small_thing(rng).moved((0.1, y * width, 0.87)) for y in rng.uniform(-0.4, 0.4, 3)]
    return Piece(merge(parts))


def parked_cart(rng: Rng) -> Piece:
    """A cart or a wheelchair with nobody at it."""
    return Piece(cart(rng) if rng.random() < 0.85 else wheelchair(rng))

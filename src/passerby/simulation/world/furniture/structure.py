"""Walls, doors, pillars, stairs, and what hangs from walls and ceilings."""

import numpy as np

from passerby.simulation.chance import Rng, pick, sign
from passerby.simulation.world.building import Building, Piece, Spot
from passerby.simulation.world.furniture.clutter import hanging_coat
from passerby.simulation.world.shapes import (
    NO_RETURN,
    blob,
    box,
    boxes,
    grid,
    lathe,
    loft,
    material,
    merge,
    rod,
)


def partition(rng: Rng, building: Building, x: float, y: float, yaw: float, length: float) -> None:
    """A wall from (x, y) along the heading, with framed doorways whose doors stand at any angle."""
    ceiling, thick, start = building.ceiling, rng.uniform(0.1, 0.25), 0.0

    def put(piece: Piece, along: float, turn: float = 0.0) -> None:
        at = Spot(along, 0, turn).moved(x, y, yaw)
        building.add(piece, at.x, at.y, at.yaw, force=True)

    while start < length:
        run = min(rng.uniform(0.6, 4.5), length - start)
        put(Piece(box((run / 2, 0, ceiling / 2), (run, thick, ceiling))), start)
        start += run
        gap, top = pick(rng, (0.8, 0.9, 1.0, 1.6)), rng.uniform(1.98, 2.15)
        if start + gap > length:
            continue
        lintel = box((gap / 2, 0, (top + ceiling) / 2), (gap, thick + 0.02, ceiling - top))
        put(Piece(lintel, (Spot(gap / 2, 0, 90),)), start)
        for edge in (start, start + gap):
            put(Piece(box((0, 0, top / 2), (0.07, thick + 0.05, top))), edge)
        if rng.random() < 0.75:
            leaf = min(gap, 0.9)
            door = box((leaf / 2, 0, top / 2), (leaf, 0.04, top), material(rng, 0.15))
            put(Piece(door), start, sign(rng) * pick(rng, (0, rng.uniform(15, 110), 90)))
        start += gap


def pillar(rng: Rng, ceiling: float) -> Piece:
    """A round or square column."""
    width = rng.uniform(0.18, 0.65)
    if rng.random() < 0.5:
        return Piece(lathe((0, ceiling), (width / 2, width / 2)))
    return Piece(box((0, 0, ceiling / 2), (width, width * rng.uniform(0.7, 1.4), ceiling)))


def stairs(rng: Rng) -> Piece:
    """A straight flight, open or closed, with a handrail."""
    steps, width = np.arange(rng.integers(4, 15)), rng.uniform(0.8, 1.6)
    tops = 0.18 * (steps + 1)
    thickness = tops if rng.random() < 0.6 else np.full(len(steps), 0.05)
    ys = 0.27 * (steps - steps.mean())
    zeros = np.zeros(len(steps))
    sizes = np.stack([zeros + width, zeros + 0.28, thickness], axis=1)
    parts = [boxes(np.stack([zeros, ys, tops - thickness / 2], axis=1), sizes)]
    for x in (-width / 2, width / 2):
        parts.append(boxes(np.stack([zeros + x, ys, tops + 0.45], axis=1), (0.03, 0.03, 0.9)))
        parts.append(rod((x, ys[0], tops[0] + 0.9), (x, ys[-1], tops[-1] + 0.9), 0.03))
    return Piece(merge(parts))


def railing(rng: Rng) -> Piece:
    """A barrier of posts."""
    half, bar = rng.uniform(0.6, 1.8), rng.uniform(0.025, 0.07)
    posts = grid(0, np.linspace(-half, half, pick(rng, (2, 3, 14))), 0.5)
    return Piece(merge([boxes(posts, (bar, bar, 1)), box((0, 0, 1), (0.05, 2 * half, 0.05))]))


def curtain(rng: Rng) -> Piece:
    """A curtain in folds, drawn or bunched."""
    width, bottom = rng.uniform(0.3, 2.0), pick(rng, (0.03, 0.03, 0.8))
    front = grid(0, np.linspace(-width / 2, width / 2, 28), 0)
    front[:, 0] = rng.uniform(0.03, 0.09) * np.sin(np.cumsum(rng.uniform(0.7, 1.9, 28)))
    outline = np.concatenate([front, front[::-1] - (0.02, 0, 0)])
    waist = pick(rng, (1.0, 1.0, 0.5))
    levels = ((bottom, (1 + waist) / 2), (1.1, waist), (2.3, 1.0))
    rings = np.array([outline * (1, scale, 1) + (0, 0, z) for z, scale in levels])
    return Piece(loft(rings, material(rng)))


def wall_fitting(rng: Rng) -> Piece:
    """A window, picture, radiator, extinguisher, wall cupboard or coats on hooks."""
    kind = rng.random()
    if kind < 0.35:
        width, tall = rng.uniform(0.6, 2.2), rng.uniform(0.6, 1.4)
        shade = pick(rng, (NO_RETURN, NO_RETURN, 0.7))
        return Piece(box((0, 0, 0.85 + tall / 2), (0.04, width, tall), shade))
    if kind < 0.5:
        ribs = grid(0, np.arange(0, rng.uniform(0.5, 1.3), 0.08), 0.5)
        return Piece(boxes(ribs, (0.13, 0.055, 0.65)))
    if kind < 0.62:
        return Piece(blob(rng, (0, 0, rng.uniform(0.4, 1.2)), (0.17, 0.17, 0.55), 0.6, 0.5))
    if kind < 0.8:
        return Piece(
            box((0, 0, rng.uniform(1.1, 1.7)), rng.uniform((0.1, 0.3, 0.3), (0.35, 1.2, 0.8)))
        )
    height, hooks = rng.uniform(1.5, 1.85), range(rng.integers(1, 5))
    return Piece(merge([hanging_coat(rng).moved((0, 0.3 * hook, height)) for hook in hooks]))


def overhead(rng: Rng, ceiling: float) -> Piece:
    """A hanging sign or lamp, a beam, or a lowered part of the ceiling."""
    bottom, kind = rng.uniform(1.95, max(2.0, min(2.6, ceiling - 0.1))), rng.random()
    cord = box((0, 0, (bottom + ceiling) / 2), (0.015, 0.015, ceiling - bottom))
    if kind < 0.5:
        mesh = merge([cord, box((0, 0, bottom + 0.2), (0.04, rng.uniform(0.5, 1.8), 0.4))])
    elif kind < 0.7:
        mesh = merge([cord, lathe((bottom, bottom + 0.22), (rng.uniform(0.12, 0.3), 0.05))])
    else:
        size = (pick(rng, (0.25, 0.4, 2.0)), rng.uniform(2, 8), ceiling - bottom)
        mesh = box((0, 0, (bottom + ceiling) / 2), size)
    return Piece(mesh, (Spot(0, 0, 0),))

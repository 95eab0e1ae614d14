"""Things of about a person's size that are not people."""

import numpy as np

from passerby.simulation.chance import Rng, pick
from passerby.simulation.world.building import Piece
from passerby.simulation.world.shapes import (
    Mesh,
    blob,
    box,
    boxes,
    circle,
    grid,
    lathe,
    loft,
    material,
    merge,
    ripples,
    rod,
)


def small_thing(rng: Rng) -> Mesh:
    """A box, bag, bottle or vase."""
    size, shade, kind = rng.uniform(0.08, (0.4, 0.4, 0.45)), material(rng, 0.2), rng.random()
    if kind < 0.5:
        return box((0, 0, size[2] / 2), size, shade)
    if kind < 0.75:
        return blob(rng, (0, 0, size[2] / 2), size * 1.1, shade, rng.uniform(0.5, 1), 0.1)
    return lathe(np.linspace(0, size[2], 4), rng.uniform(0.02, 0.1, 4), shade)


def foliage(rng: Rng, radius: float, height: float) -> Mesh:
    """A cloud of leaves."""
    count, leaf = int(rng.integers(50, 260)), rng.uniform(0.04, 0.11)
    directions = rng.normal(size=(count, 1, 3))
    directions /= np.linalg.norm(directions, axis=2, keepdims=True)
    centres = directions * rng.random((count, 1, 1)) ** 0.4 * (radius, radius, height / 2)
    corners = centres + rng.normal(0, leaf * 0.7, (count, 3, 3)) + (0, 0, height / 2)
    triangles = np.arange(3 * count).reshape(-1, 3)
    return Mesh(corners.reshape(-1, 3), triangles, np.full(count, 0.7, np.float32))


def plant(rng: Rng) -> Piece:
    """A bush or small tree in a pot."""
    pot, radius, trunk = rng.uniform(0.25, 0.65), rng.uniform(0.12, 0.25), rng.uniform(0, 0.6)
    spread, tall = rng.uniform(0.18, 0.48), rng.uniform(0.4, 1.2)
    parts = [
        lathe((0, pot), (0.75 * radius, radius), material(rng)),
        rod((0, 0, pot), (0, 0, pot + trunk + tall / 2), 0.022),
        foliage(rng, spread, tall).moved((0, 0, pot + trunk - 0.05)),
    ]
    if rng.random() < 0.3:
        size = (1.5 * spread, 1.5 * spread, 0.85 * tall)
        parts.append(blob(rng, (0, 0, pot + trunk + tall / 2), size, lumps=0.14))
    return Piece(merge(parts))


def hanging_coat(rng: Rng) -> Mesh:
    """A coat that hangs down from the origin."""
    length, width = rng.uniform(0.65, 1.2), rng.uniform(0.15, 0.27)
    girth = np.array([0.15, pick(rng, (0.45, 0.9)), 0.85, 1, 1.05, 1])
    rings = circle(14) * (rng.uniform(0.06, 0.14), width, 0) * girth[:, None, None]
    rings *= rng.uniform(0.75, 1.2, (1, 14, 1))
    rings[..., 2] = -length * np.array([0, 0.12, 0.3, 0.55, 0.8, 1])[:, None]
    return loft(rings + 0.015 * ripples(rng, rings, 0.3)[..., None], material(rng, 0.2))


def _pole(height: float) -> Mesh:
    return lathe((0, 0.03, 0.04, height), (0.18, 0.18, 0.018, 0.018))


def coat_stand(rng: Rng) -> Piece:
    """A pole with coats around it."""
    height = rng.uniform(1.55, 1.9)
    parts = [_pole(height)]
    for _ in range(rng.integers(1, 5)):
        hook = (0.11, 0, height - rng.uniform(0.03, 0.3))
        parts.append(hanging_coat(rng).moved(hook).moved((0, 0, 0), rng.uniform(0, 360)))
    return Piece(merge(parts))


def clothes_rail(rng: Rng) -> Piece:
    """Coats in a row."""
    half, height = rng.uniform(0.3, 0.8), rng.uniform(1.25, 1.8)
    parts = [
        box((0, 0, height), (0.03, 2 * half, 0.03)),
        boxes(grid(0, (-half, half), height / 2), (0.03, 0.03, height)),
    ]
    for y in rng.uniform(-half, half, rng.integers(2, 9)):
        parts.append(hanging_coat(rng).moved((0, y, height), rng.normal(90, 15)))
    return Piece(merge(parts))


def floor_lamp(rng: Rng) -> Piece:
    """A pole with a shade, a globe or a fan on top."""
    height, radius = rng.uniform(1.0, 1.7), rng.uniform(0.1, 0.25)
    if rng.random() < 0.5:
        top = lathe((height, height + 0.28), (radius, radius * rng.uniform(0.4, 1.2)))
    else:
        top = blob(rng, (0, 0, height), (radius * pick(rng, (0.7, 2)), 2 * radius, 2 * radius))
    return Piece(merge([_pole(height), top]))


def tripod(rng: Rng) -> Piece:
    """Three legs under a camera, a loudspeaker or an easel's board."""
    hub, spread, leg = rng.uniform((0.6, 0.22, 0.012), (1.3, 0.45, 0.03))
    top = hub + rng.uniform(0.05, 0.5)
    size = pick(rng, ((0.15, 0.2, 0.12), (0.28, 0.3, 0.48), (0.04, 0.7, 0.95)))
    parts = [rod(foot, (0, 0, hub), leg) for foot in spread * circle(3)]
    parts += [rod((0, 0, hub), (0, 0, top), 0.02), box((0, 0, top), size, material(rng, 0.3))]
    return Piece(merge(parts))


def board(rng: Rng) -> Piece:
    """A sign, banner, whiteboard or screen on legs."""
    width, top = rng.uniform(0.35, 1.0) * pick(rng, (1, 1, 1.8)), rng.uniform(0.9, 2.1)
    bottom = top * rng.uniform(0.03, 0.7)
    posts = pick(rng, ((0.0,), (-width / 2, width / 2)))
    parts = [
        box((0, 0, (top + bottom) / 2), (0.04, width, top - bottom), material(rng, 0.2)),
        boxes(grid(0, posts, top / 2), (0.035, 0.04, top)),
        boxes(grid(0, posts, 0.03), (0.45, 0.06, 0.05)),
    ]
    return Piece(merge(parts).moved((0, 0, 0), pitch=pick(rng, (0, 0, -8))))


def ladder(rng: Rng) -> Piece:
    """A stepladder."""
    height = rng.uniform(0.9, 2.0)
    side = merge(
        [
            boxes(grid(0, (-0.22, 0.22), -height / 2), (0.05, 0.03, height)),
            boxes(grid(0, 0, -np.arange(0.02, height, 0.27)), (0.08, 0.44, 0.03)),
        ]
    )
    return Piece(merge([side.moved((0, 0, 0.97 * height), pitch=tilt) for tilt in (-14, 14)]))


def vessel(rng: Rng) -> Piece:
    """A bin, barrel, bollard, gas bottle or water cooler."""
    height, radius = rng.uniform(0.35, 1.0) * pick(rng, (1, 1, 1.6)), rng.uniform(0.11, 0.32)
    heights = np.concatenate([[0], np.sort(rng.uniform(0, height, 4)), [height]])
    radii = radius * rng.uniform(pick(rng, (0.92, 0.92, 0.4)), 1, 6)
    return Piece(lathe(heights, radii, material(rng, 0.2)))


def stack(rng: Rng) -> Piece:
    """Boxes, crates or sacks on top of each other."""
    size, level, parts = rng.uniform((0.28, 0.3, 0.18), (0.6, 0.7, 0.48)), 0.0, []
    soft, height = rng.random() < 0.3, rng.uniform(0.3, 1.7)
    while level < height:
        own = size * rng.uniform(0.65, 1.1, 3)
        centre = (*rng.normal(0, 0.04, 2), level + own[2] / 2)
        part = blob(rng, centre, own * 1.1, 0.6, 0.6, 0.08) if soft else box(centre, own)
        parts.append(part.moved((0, 0, 0), rng.normal(0, 14)))
        level += own[2]
    return Piece(merge(parts))


def luggage(rng: Rng) -> Piece:
    """A suitcase, rucksack or beanbag."""
    size = rng.uniform((0.2, 0.3, 0.35), (0.45, 0.55, 0.85)) * (
        (2, 1.7, 1) if rng.random() < 0.3 else (1, 1, 1)
    )
    return Piece(
        blob(rng, (0, 0, size[2] / 2), size, material(rng, 0.2), rng.uniform(0.3, 1), 0.07)
    )


def draped(rng: Rng) -> Piece:
    """Something under a cover that falls in folds."""
    height = rng.uniform(0.6, 1.9)
    girth = np.sort(rng.uniform(0.5, 1, 6))[::-1] * (1, 1, 1, 1, 1, rng.uniform(0.3, 1))
    rings = circle(20) * (*rng.uniform(0.2, 0.55, 2), 0) * girth[:, None, None]
    rings *= rng.uniform(0.85, 1.15, (1, 20, 1))
    rings[..., 2] = np.linspace(0, height, 6)[:, None]
    return Piece(loft(rings + 0.03 * ripples(rng, rings, 0.6)[..., None], material(rng)))


def contraption(rng: Rng) -> Piece:
    """Random solids and bars: machines, robots, sculptures and whatever else has no model here."""
    height, parts = rng.uniform(0.7, 2.0), []
    girth = rng.uniform(0.3, 0.8)
    for level in np.linspace(0.15, height - 0.1, rng.integers(2, 7)):
        size, shade = rng.uniform(0.1, (girth, girth, 0.7)), material(rng, 0.15)
        if rng.random() < 0.55:
            part = box((0, 0, 0), size, shade)
        else:
            part = blob(rng, (0, 0, 0), size, shade, rng.uniform(0.3, 1), 0.12)
        tilt = pick(rng, (0, 0, 25)) * rng.normal(size=2)
        parts.append(part.moved((*rng.normal(0, 0.1, 2), level), rng.uniform(0, 90), *tilt))
    for _ in range(rng.integers(1, 5)):
        foot, tip = rng.normal(0, 0.17, (2, 2))
        parts.append(
            rod((*foot, 0), (*tip, height * rng.uniform(0.5, 1)), rng.uniform(0.015, 0.06))
        )
    return Piece(merge(parts))

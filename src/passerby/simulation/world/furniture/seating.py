"""Chairs, stools, benches and sofas."""

import numpy as np

from passerby.simulation.chance import Rng, pick
from passerby.simulation.world.building import Piece, Spot
from passerby.simulation.world.shapes import (
    Mesh,
    blob,
    box,
    boxes,
    circle,
    grid,
    lathe,
    material,
    merge,
    rod,
)


def office_chair(rng: Rng) -> Piece:
    """A swivel chair, perhaps with arms and a headrest."""
    seat, shade = rng.uniform(0.43, 0.55), material(rng, 0.25)
    width, back, gap = rng.uniform(0.38, 0.54), rng.uniform(0.3, 0.72), rng.uniform(0, 0.16)
    rest = [
        blob(rng, (0, 0, gap + back / 2), (0.09, width, back), shade, rng.uniform(0.3, 0.85)),
        box((-0.04, 0, 0.12), (0.03, 0.07, 0.36), 0.2),
    ]
    if rng.random() < 0.25:
        rest.append(blob(rng, (0.02, 0, gap + back + 0.09), (0.08, 0.27, 0.18), shade, 0.6))
    parts = [
        merge(rest).moved((-0.23, 0, seat), pitch=-rng.uniform(2, 16)),
        blob(rng, (0.02, 0, seat - 0.04), (0.48, 0.48, 0.1), shade, 0.45),
        rod((0, 0, 0.08), (0, 0, seat), 0.03, 0.2),
        *(rod((0, 0, 0.12), (x, y, 0.05), 0.025, 0.2) for x, y, _ in 0.31 * circle(5)),
    ]
    if rng.random() < 0.6:
        parts.append(boxes(grid(0, (-0.28, 0.28), seat + 0.2), (0.3, 0.06, 0.04), shade))
        parts.append(boxes(grid(-0.05, (-0.28, 0.28), seat + 0.08), (0.05, 0.03, 0.24), shade))
    return Piece(merge(parts), (Spot(-0.06, 0, 0, seat),))


def plain_chair(rng: Rng) -> Piece:
    """Four legs, and a solid, slatted or moulded back."""
    seat, top, shade = rng.uniform(0.42, 0.48), rng.uniform(0.76, 1.1), material(rng)
    half, leg, style = rng.uniform(0.18, 0.23), rng.uniform(0.02, 0.045), rng.random()
    middle, tall = (seat + top) / 2, top - seat
    parts = [
        box((0, 0, seat - 0.02), (0.44, 2 * half + leg, 0.04), shade),
        boxes(grid((-0.2, 0.2), (-half, half), seat / 2), (leg, leg, seat), shade),
    ]
    if style < 0.35:
        parts.append(blob(rng, (-0.22, 0, middle), (0.07, 2.2 * half, tall), shade, 0.5))
    else:
        slats, panel = (5, 0.07) if style < 0.6 else (2, rng.uniform(0.15, tall))
        bars = grid(-0.21, np.linspace(-half, half, slats), middle)
        parts.append(boxes(bars, (leg, leg, tall), shade))
        parts.append(box((-0.21, 0, top - panel / 2), (0.03, 2 * half, panel), shade))
    return Piece(merge(parts), (Spot(-0.05, 0, 0, seat),))


def in_use(rng: Rng, chair: Piece) -> Piece:
    """The chair as it is, or with a jacket over its back, or a bag on its seat."""
    roll, shade = rng.random(), material(rng, 0.2)
    if roll > 0.32:
        return chair
    if roll < 0.08:
        size = rng.uniform((0.2, 0.28, 0.2), (0.35, 0.42, 0.55))
        bag = blob(rng, (0, 0, 0.47 + size[2] / 2), size, shade, 0.7, 0.1)
        return Piece(merge([chair.mesh, bag]))
    x, _, top = chair.mesh.vertices[chair.mesh.vertices[:, 2].argmax()]
    length, width = rng.uniform(0.5, 0.8), rng.uniform(0.46, 0.6)
    size = np.array([rng.uniform(0.14, 0.28), width, length])
    parts = [chair.mesh, blob(rng, (x, 0, top + 0.04 - length / 2), size, shade, 0.55, 0.08)]
    for side in (-0.5, 0.5):
        centre = (x + rng.normal(0, 0.03), side * width, top - 0.36)
        parts.append(blob(rng, centre, (0.13, 0.11, 0.66), shade, 0.7, 0.1))
    if rng.random() < 0.4:
        parts.append(blob(rng, (x - 0.07, 0, top - 0.02), (0.2, 0.28, 0.22), shade, 1, 0.12))
    return Piece(merge(parts), chair.spots)


def any_chair(rng: Rng) -> Piece:
    """A chair of either kind, as somebody left it."""
    return in_use(rng, pick(rng, (office_chair, plain_chair))(rng))


def stool(rng: Rng) -> Piece:
    """A round stool, low or bar height."""
    seat = rng.uniform(0.42, 0.76)
    mesh = lathe(
        (0, 0.03, 0.04, seat - 0.07, seat - 0.06, seat), (0.2, 0.2, 0.03, 0.03, 0.18, 0.17)
    )
    return Piece(mesh, (Spot(0, 0, 0, seat),))


def bench(rng: Rng) -> Piece:
    """A bench, with or without a back."""
    width = rng.uniform(1.1, 2.4)
    parts = [
        box((0, 0, 0.42), (0.45, width, 0.06)),
        boxes(grid(0, (-0.42 * width, 0.42 * width), 0.2), (0.4, 0.05, 0.4)),
    ]
    if rng.random() < 0.6:
        parts.append(box((-0.23, 0, 0.7), (0.04, width, 0.32)))
    seats = np.arange(0.3 - width / 2, width / 2 - 0.2, 0.58)
    return Piece(merge(parts), tuple(Spot(-0.05, float(y), 0, 0.45) for y in seats))


def sofa(rng: Rng, places: int | None = None) -> Piece:
    """An upholstered seat with loose cushions."""
    places = places or int(rng.integers(2, 4))
    each, seat, arm = rng.uniform(0.52, 0.68), rng.uniform(0.38, 0.47), rng.uniform(0.08, 0.25)
    top, arm_top = rng.uniform(0.72, 1.2 if places == 1 else 1.0), rng.uniform(0.52, 0.7)
    width, shade, soft = places * each, material(rng), rng.uniform(0.25, 0.6)
    feet = pick(rng, (0.02, 0.02, 0.22))
    back = blob(rng, (0, 0, (top - feet) / 2), (0.2, width + arm, top - feet), shade, soft)
    parts: list[Mesh] = [
        box((0, 0, (seat - 0.1 + feet) / 2), (0.72, width + arm, seat - 0.1 - feet), shade),
        boxes(grid((-0.3, 0.3), (-width / 2, width / 2), 0.12), (0.05, 0.05, 0.24)),
        back.moved((-0.3, 0, feet), pitch=-rng.uniform(3, 13)),
    ]
    for side in (-0.5, 0.5):
        centre = (0, side * (width + arm), (arm_top + feet) / 2)
        parts.append(blob(rng, centre, (0.78, arm, arm_top - feet), shade, soft))
    spots = []
    for y in (np.arange(places) - (places - 1) / 2) * each:
        parts.append(blob(rng, (0.06, y, seat - 0.07), (0.64, each, 0.17), shade, 0.35))
        spots.append(Spot(-0.05, float(y), 0, seat - 0.03))
        if rng.random() < 0.5:
            size = rng.uniform((0.13, 0.35, 0.32), (0.24, 0.56, 0.56))
            cushion = blob(rng, (0, 0, size[2] / 2), size, material(rng), 0.6, 0.08)
            parts.append(cushion.moved((-0.16, y, seat), rng.normal(0, 20), -20, rng.normal(0, 12)))
    return Piece(merge(parts), tuple(spots))


def armchair(rng: Rng) -> Piece:
    """A sofa for one."""
    return sofa(rng, 1)

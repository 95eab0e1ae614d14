"""Shopping carts and wheelchairs, which stand about empty or go with a person."""

import numpy as np

from passerby.simulation.chance import Rng
from passerby.simulation.world.shapes import Mesh, box, boxes, grid, lathe, material, merge, rod

WHEELCHAIR_SEAT_M = 0.5


def cart(rng: Rng) -> Mesh:
    """A wire cart with its handle towards -x, empty or loaded."""
    half, bottom, top = rng.uniform(0.22, 0.29), rng.uniform(0.4, 0.55), rng.uniform(0.88, 1.02)
    wire, middle, tall = rng.uniform(0.005, 0.02), (bottom + top) / 2, top - bottom
    sides, ends = (-half, half), (-0.42, 0.42)
    parts = [
        boxes(grid(np.linspace(*ends, 15), sides, middle), (wire, wire, tall), 0.35),
        boxes(grid(ends, np.linspace(*sides, 9), middle), (wire, wire, tall), 0.35),
        boxes(grid(0, sides, (0.13, bottom, middle, top)), (0.86, 0.02, 0.02), 0.35),
        boxes(grid(ends, 0, (0.13, bottom, top)), (0.02, 2 * half, 0.02), 0.35),
        boxes(grid(0, np.linspace(*sides, 9), bottom), (0.84, wire, wire), 0.35),
        boxes(grid(-0.4, sides, bottom / 2), (0.03, 0.03, bottom), 0.35),
        boxes(grid(ends, sides, 0.06), (0.11, 0.03, 0.11), 0.2),
        box((-0.5, 0, top + 0.04), (0.04, 2 * half, 0.04)),
    ]
    if count := int(rng.integers(0, 9)):
        centres = rng.uniform((-0.27, -0.1, bottom + 0.1), (0.27, 0.1, top), (count, 3))
        parts.append(boxes(centres, rng.uniform(0.1, 0.32, (count, 3))))
    return merge(parts)


def wheelchair(rng: Rng) -> Mesh:
    """A manual wheelchair that faces along x."""
    shade, back = material(rng, 0.3), rng.uniform(0.3, 0.55)
    parts = [
        box((0.05, 0, WHEELCHAIR_SEAT_M - 0.04), (0.44, 0.44, 0.07), shade),
        box((-0.23, 0, WHEELCHAIR_SEAT_M + back / 2), (0.04, 0.44, back), shade),
        box((0.45, 0, 0.07), (0.18, 0.36, 0.02), shade),
    ]
    angles = np.linspace(0, 2 * np.pi, 13)
    covered = rng.random() < 0.3
    for side in (-0.29, 0.29):
        rim = np.stack([0.3 * np.cos(angles) - 0.1, np.full(13, side), 0.3 * np.sin(angles) + 0.3])
        parts += [rod(a, b, 0.022, shade) for a, b in zip(rim.T[:-1], rim.T[1:], strict=True)]
        hub = 0.28 if covered else 0.06
        parts += [
            lathe((-0.01, 0.01), (hub, hub), shade).moved((-0.1, side, 0.3), roll=90),
            box((0, side * 0.87, 0.71), (0.36, 0.05, 0.04), shade),
            rod((0.27, side * 0.75, 0.48), (0.36, side * 0.75, 0), 0.018),
            rod((-0.24, side * 0.75, 0.3), (-0.3, side * 0.75, 0.95), 0.016),
        ]
    return merge(parts)

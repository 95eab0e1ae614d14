"""Things that a camera overlooks, and a laser takes for legs."""

import math

import numpy as np

from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.world.building import Building, Piece
from passerby.simulation.world.furniture import clutter, seating, tables
from passerby.simulation.world.shapes import Mesh, blob, box, lathe, material, merge


def _upright(rng: Rng, thickest: float) -> Mesh:
    """A post, a pipe, a panel or a case."""
    size, shade = math.exp(rng.uniform(math.log(0.015), math.log(thickest))), material(rng, 0.2)
    if rng.random() < 0.35:
        return lathe((0, 0.9), (size / 2, size / 2), shade)
    sides = size, size * pick(rng, (1, 1, rng.uniform(0.15, 1)))
    return box((0, 0, 0.45), (*sides, 0.9), shade).moved((0, 0, 0), rng.uniform(0, 90))


def _post(rng: Rng) -> Piece:
    return Piece(_upright(rng, 0.45))


def _frame(rng: Rng) -> Piece:
    """Like uprights in a row or a grid, as of a rack, a trolley or a machine."""
    upright, gaps = _upright(rng, 0.09), rng.uniform(0.15, 1.1, 2)
    rows, columns = pick(rng, ((1, 2), (2, 2), (2, 2), (1, 4), (2, 3)))
    return Piece(merge([upright.moved((*(gaps * at), 0)) for at in np.ndindex(rows, columns)]))


def _trestle(rng: Rng) -> Piece:
    """Stout, smooth supports, as of a counter, a sign or a heavy table."""
    width = rng.uniform(0.14, 0.32)
    size = width, width * rng.uniform(0.2, 1), 3
    support = blob(rng, (0, 0, 0.3), size, material(rng), rng.uniform(0.4, 1), 0)
    support, gap = support.moved((0, 0, 0), pick(rng, (0, 90))), rng.uniform(0.35, 1.2)
    return Piece(merge([support.moved((k * gap, 0, 0)) for k in range(rng.integers(1, 4))]))


def _bag(rng: Rng) -> Piece:
    size = rng.uniform((0.15, 0.2, 0.25), (0.35, 0.55, 0.7))
    shape = blob(rng, (0, 0, size[2] / 2), size, material(rng, 0.3), rng.uniform(0.3, 0.9), 0.12)
    return Piece(shape)


_THINGS = {
    _post: 5,
    _frame: 2,
    _trestle: 1.5,
    _bag: 1,
    clutter.tripod: 0.5,
    seating.plain_chair: 2,
    seating.office_chair: 2,
    tables.side_table: 1,
}


def random_thing(rng: Rng) -> Piece:
    return weighted(rng, _THINGS)(rng)


def add_litter(rng: Rng, building: Building) -> None:
    """Half of it stands by a wall."""
    size = np.array([building.length, building.width])
    for _ in range(min(rng.poisson(size.prod() * rng.uniform(0, 0.3)), 45)):
        place = rng.uniform(0, size)
        if rng.random() < 0.5:
            axis, gap = rng.integers(2), rng.uniform(0.1, 0.7)
            place[axis] = pick(rng, (gap, size[axis] - gap))
        building.add(random_thing(rng), place[0], place[1], rng.uniform(0, 360))


def robot_parts(rng: Rng) -> Mesh:
    """What a scanner sees of the robot that carries it."""
    parts = []
    for _ in range(rng.integers(1, 6)):
        away, bearing = rng.uniform(0.12, 0.65), rng.uniform(70, 290)
        parts.append(_upright(rng, 0.45 * away).moved((away, 0, 0)).moved((0, 0, 0), bearing))
    return merge(parts)

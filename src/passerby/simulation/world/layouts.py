"""Lays out and furnishes each kind of place."""

from collections.abc import Callable, Mapping

import numpy as np

from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.settings import Place
from passerby.simulation.world.building import Building, Piece
from passerby.simulation.world.furniture import clutter, retail, seating, structure, tables
from passerby.simulation.world.shapes import box, material

Catalogue = Mapping[Callable[[Rng], Piece], float]

_ANYWHERE: Catalogue = {
    clutter.plant: 2,
    clutter.coat_stand: 1.3,
    clutter.floor_lamp: 1,
    clutter.tripod: 1,
    clutter.board: 1.3,
    clutter.ladder: 0.4,
    clutter.vessel: 1.5,
    clutter.stack: 1.7,
    clutter.luggage: 1.3,
    clutter.draped: 1,
    clutter.contraption: 2.5,
    seating.any_chair: 4,
    seating.armchair: 0.8,
    seating.stool: 0.5,
    tables.side_table: 1.2,
    retail.parked_cart: 0.5,
}
_BY_A_WALL: Catalogue = {
    tables.cabinet: 4,
    tables.bookcase: 2.5,
    tables.desk: 1.5,
    seating.sofa: 1,
    seating.bench: 0.7,
    structure.wall_fitting: 5,
    structure.curtain: 1.5,
    structure.stairs: 0.5,
    clutter.clothes_rail: 0.4,
    **{maker: weight / 2.5 for maker, weight in _ANYWHERE.items()},
}
_SHOP_FLOOR: Catalogue = {
    retail.pallet: 7,
    retail.display: 7,
    retail.parked_cart: 5,
    retail.freezer: 1.5,
    retail.produce_table: 2.5,
    clutter.stack: 4,
    clutter.clothes_rail: 1,
    clutter.board: 2,
    clutter.contraption: 1.5,
    clutter.vessel: 1,
    clutter.ladder: 0.5,
    clutter.plant: 0.7,
    clutter.draped: 0.7,
    seating.bench: 0.4,
}
_LOUNGE: Catalogue = {
    seating.sofa: 3,
    seating.armchair: 4,
    tables.dining_set: 3,
    tables.side_table: 2,
    tables.bed: 0.4,
}
_PUBLIC: Catalogue = {
    seating.bench: 2,
    seating.sofa: 1,
    tables.dining_set: 3,
    structure.stairs: 1.2,
    structure.railing: 1.5,
    retail.checkout: 0.6,
    retail.display: 1,
}


def random_building(rng: Rng, place: Place, lowest_ceiling: float = 0.0) -> Building:
    """A new building of the given kind."""
    furnish, smallest, largest = _PLANS[place]
    length, width, ceiling = rng.uniform(smallest, largest).tolist()
    building = Building(length, width, max(ceiling, lowest_ceiling))
    size = np.array([length, width, building.ceiling])
    floor = rng.uniform(0.06, 0.25) if rng.random() < 0.25 else rng.uniform(0.3, 0.9)
    building.parts += [
        box(size / 2 - (0, 0, 0.05), size + np.array([0, 0, 0.1]), rng.uniform(0.5, 0.9)),
        box(size / 2 * (1, 1, 0) - (0, 0, 0.01), (length, width, 0.02), floor),
    ]
    for _ in range(rng.integers(4)):  # mats and glossy patches
        patch = (*rng.uniform(0.5, 2.5, 2), 0.008)
        building.parts.append(box((*_somewhere(rng, building), 0), patch, material(rng, 0.8)))
    furnish(rng, building)
    for _ in range(rng.poisson(length * width / 35)):
        hanging = structure.overhead(rng, building.ceiling)
        building.add(hanging, *_somewhere(rng, building), pick(rng, (0, 90)))
    return building


def _somewhere(rng: Rng, building: Building) -> tuple[float, float]:
    return rng.uniform(0, building.length), rng.uniform(0, building.width)


def _scatter(rng: Rng, building: Building, catalogue: Catalogue, per_square_metre: float) -> None:
    area = building.length * building.width
    for _ in range(rng.poisson(area * per_square_metre * rng.uniform(0.5, 1.4))):
        piece = weighted(rng, catalogue)(rng)
        yaw = rng.uniform(0, 360) if rng.random() < 0.6 else 90 * rng.integers(4)
        for _ in range(3):
            if building.add(piece, *_somewhere(rng, building), float(yaw)):
                break


def _line_walls(rng: Rng, building: Building, make: Callable[[], Piece], gap_m: float) -> None:
    """Puts pieces with their backs to the outer walls, on average `gap_m` apart."""
    length, width = building.length, building.width
    walls = (((0, width), 0, width), ((0, 0), 90, length))
    for corner, yaw, run in (*walls, ((length, 0), 180, width), ((length, width), 270, length)):
        inward = np.array([np.cos(np.radians(yaw)), np.sin(np.radians(yaw))])
        onward = np.array([inward[1], -inward[0]])
        along = rng.exponential(gap_m)
        while along < run - 0.4:
            piece = make()
            low, high = piece.mesh.vertices.min(axis=0), piece.mesh.vertices.max(axis=0)
            x, y = corner + onward * (along + high[1]) + inward * (0.01 - low[0])
            building.add(piece, x, y, yaw, force=high[0] - low[0] < 0.4)
            along += high[1] - low[1] + rng.exponential(gap_m)


def _furnish_walls(rng: Rng, building: Building, gap_m: float) -> None:
    _line_walls(rng, building, lambda: weighted(rng, _BY_A_WALL)(rng), gap_m)


def _pillars(rng: Rng, building: Building, per_square_metre: float) -> None:
    model = structure.pillar(rng, building.ceiling)
    _scatter(rng, building, {lambda _: model: 1}, per_square_metre)


def _divide(rng: Rng, building: Building, chance: float) -> None:
    if rng.random() < chance:
        x = building.length * rng.uniform(0.25, 0.75)
        structure.partition(rng, building, x, 0, 90, building.width)


def _shop(rng: Rng, building: Building) -> None:
    def wall_unit() -> Piece:
        if rng.random() < 0.2:
            return retail.freezer(rng)
        return retail.shelving(rng, rng.uniform(2, 4), rng.uniform(1.8, 2.4))

    _line_walls(rng, building, wall_unit, 0.3)
    front = rng.uniform(3.5, 7)
    for y in np.arange(2, building.width - 2, 3.2):
        if rng.random() < 0.5:
            building.add(retail.checkout(rng), 2.4, float(y), 90)
    y = rng.uniform(2.6, 4)
    while y < building.width - 2.4:
        x, height, depth = front, rng.uniform(1.3, 2.3), rng.uniform(0.38, 0.6)
        while x < building.length - 4:
            run = min(rng.uniform(2, 5), building.length - 2.2 - x)
            if rng.random() < 0.85:
                for side in (-1, 1):
                    shelves = retail.shelving(rng, run, height, depth)
                    building.add(shelves, x + run / 2, y + side * depth / 2, 90 * side, force=True)
            x += run + pick(rng, (0, 0, rng.uniform(1.4, 2.6)))
        y += 2 * depth + rng.uniform(1.6, 3.4)
    _pillars(rng, building, 0.012)
    _scatter(rng, building, _SHOP_FLOOR, 0.11)


def _office(rng: Rng, building: Building) -> None:
    """Rows of desks: an office, a laboratory or a classroom."""
    _divide(rng, building, 0.35)
    _furnish_walls(rng, building, 0.7)
    _pillars(rng, building, 0.015)
    width, screens = rng.uniform(1.0, 1.7), pick(rng, (0.1, 0.8, 0.95))
    models = [pick(rng, (seating.office_chair, seating.plain_chair))(rng) for _ in range(3)]
    filled = rng.uniform(0.35, 0.85)
    for x in np.arange(rng.uniform(1.3, 2.5), building.length - 1, rng.uniform(1.9, 3.2)).tolist():
        facing = pick(rng, (-1, 1))
        for y in np.arange(1.2, building.width - 1, width + 0.05).tolist():
            if rng.random() > filled:
                continue
            if building.add(tables.desk(rng, width, screens), x, y, 90 - 90 * facing):
                chair, back = seating.in_use(rng, pick(rng, models)), rng.uniform(0.5, 0.9)
                turn = rng.normal(0, 12) if back < 0.7 else rng.normal(0, 70)
                chair = tables.tucked_in(chair) if back < 0.7 else chair
                place = x + facing * back, y + rng.normal(0, 0.12)
                building.add(chair, *place, 90 + 90 * facing + turn, force=True)
    _scatter(rng, building, _ANYWHERE, 0.2)


def _home(rng: Rng, building: Building) -> None:
    _divide(rng, building, 0.6)
    _furnish_walls(rng, building, 0.45)
    _scatter(rng, building, _LOUNGE, 0.12)
    _scatter(rng, building, _ANYWHERE, 0.17)


def _corridor(rng: Rng, building: Building) -> None:
    """A passage with a strip of rooms behind the doors on one side."""
    structure.partition(rng, building, 0, building.width - 1.3, 0, building.length)
    _divide(rng, building, 0.5)
    _furnish_walls(rng, building, rng.uniform(1.2, 4))
    _scatter(rng, building, _ANYWHERE, 0.08)


def _hall(rng: Rng, building: Building) -> None:
    _divide(rng, building, 0.3)
    _furnish_walls(rng, building, rng.uniform(0.8, 4))
    _pillars(rng, building, 0.025)
    if rng.random() < 0.75:
        _scatter(rng, building, _PUBLIC, 0.04)
    _scatter(rng, building, _ANYWHERE, rng.uniform(0.04, 0.22))


Size = tuple[float, float, float]

# How each place is furnished, and its smallest and largest length, width and ceiling.
_PLANS: dict[Place, tuple[Callable[[Rng, Building], None], Size, Size]] = {
    "shop": (_shop, (17, 9, 2.6), (26, 15, 4.5)),
    "office": (_office, (6.5, 5, 2.3), (13, 9, 3.4)),
    "home": (_home, (6, 4.5, 2.15), (11, 8, 2.9)),
    "corridor": (_corridor, (10, 2.9, 2.2), (24, 4.8, 3.2)),
    "hall": (_hall, (7, 6, 2.5), (18, 13, 5)),
}

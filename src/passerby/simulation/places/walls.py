"""A layout's walls, and the ways through them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from passerby.simulation.chance import Rng, pick, sign
from passerby.simulation.places.layout import Space
from passerby.simulation.places.sheet import INK, SOLID, Sheet

_LEAST_SHARED_M = 1.2
_FOYER_M = 9  # a space so wide has a door to each neighbour
_AISLE_SHARE = 0.6


@dataclass(frozen=True)
class _Wall:
    """What two spaces share. It runs along the axis."""

    sides: tuple[Space, Space]
    axis: int
    across: float
    low: float
    high: float

    def box(self, low: float, high: float, depth: float) -> Space:
        band = self.sides[0].between(self.axis, low, high)
        return band.between(1 - self.axis, self.across - depth / 2, self.across + depth / 2)

    def point(self, along: float, off: float) -> complex:
        across = self.across + off
        return complex(across, along) if self.axis else complex(along, across)


def _shared_walls(spaces: Sequence[Space]) -> Iterator[_Wall]:
    for first, second in combinations(spaces, 2):
        for axis in (0, 1):
            for across in set(first.span(1 - axis)) & set(second.span(1 - axis)):
                lows, highs = zip(first.span(axis), second.span(axis), strict=True)
                if min(highs) - max(lows) > _LEAST_SHARED_M:
                    yield _Wall((first, second), axis, across, max(lows), min(highs))


class Builder:
    """One building's walls and doors, which resemble each other."""

    def __init__(self, rng: Rng, sheet: Sheet) -> None:
        self._rng, self._sheet = rng, sheet
        self.wall_m = rng.triangular(0.08, 0.15, 0.5)
        self._door_m = rng.triangular(0.4, 0.9, 1.5)  # a map narrows some to a gap
        self._doorway_m = max(rng.uniform(0.7, 0.95), self.wall_m + 0.4)
        self._closed_share, self._between_rooms_share = rng.beta(1, 3), rng.uniform(0, 0.6)
        self._lined_up_share = rng.uniform(0, 0.8)
        self._leaf_share = pick(rng, (0, 0, 0.4, 0.9))
        self._doorways: list[tuple[_Wall, float, float]] = []

    def raise_walls(self, spaces: Sequence[Space]) -> list[Space]:
        """Returns the spaces that were visited. The others stay unknown."""
        rng = self._rng
        visited = [s for s in spaces if s.place != "room" or rng.random() > self._closed_share]
        walls = list(_shared_walls(visited))
        reached = {side for wall in walls for side in wall.sides}
        visited = [space for space in visited if space.place != "room" or space in reached]
        for space in visited:
            self._sheet.fill(space.shrunk(-self.wall_m / 2), SOLID)
        for space in visited:
            self._sheet.fill(space.shrunk(self.wall_m / 2), INK[space.place])
        entered: set[Space] = set()
        for wall in sorted(walls, key=_rooms_beside):
            self._open(wall, needed=not entered.issuperset(wall.sides))
            entered.update(wall.sides)
        return visited

    def _open(self, wall: _Wall, needed: bool) -> None:
        rng, rooms, half = self._rng, _rooms_beside(wall), self.wall_m / 2
        needed |= any(min(side.size) > _FOYER_M for side in wall.sides)
        if rng.random() < (0.8, 0, 0.12)[rooms]:
            low, high = wall.low + half, wall.high - half
            if rooms and high - low > 3:  # only part of the wall is missing
                kept = (high - low - 2) * rng.dirichlet((1, 1, 1))
                low, high = low + kept[0], high - kept[1]
            ink = min(INK[side.place] for side in wall.sides)
            self._sheet.fill(wall.box(low, high, 2 * half + 0.1), ink)
        elif needed or rng.random() < (1, 0.75, self._between_rooms_share)[rooms]:
            doors = 1 + (wall.high - wall.low > 7 and rng.random() < 0.4)
            each = (wall.high - wall.low) / doors
            for low in (wall.low + each * door for door in range(doors)):
                width = self._door_m * rng.uniform(0.9, 1.15)
                width = rng.uniform(1.2, 2.1) if rng.random() < 0.15 else width
                width = min(width, each - 2 * half - 0.3)
                if width >= 0.4:
                    start = self._spot(wall, low + half + 0.1, low + each - half - 0.1 - width)
                    self._doorways.append((wall, start, start + width))

    def _spot(self, wall: _Wall, low: float, high: float) -> float:
        """Doors often face each other, across a corridor or through a row of rooms."""
        facing = [
            start
            for other, start, _ in self._doorways
            if other.axis == wall.axis and low <= start <= high and {*other.sides} & {*wall.sides}
        ]
        if facing and self._rng.random() < self._lined_up_share:
            return pick(self._rng, facing)
        return low + self._rng.beta(0.6, 0.6) * (high - low)

    def clear_aisles(self) -> None:
        """People keep the way from a door into a room clear."""
        for wall, low, high in self._doorways:
            for room in wall.sides:
                if room.place == "room" and self._rng.random() < _AISLE_SHARE:
                    inside, spare = room.shrunk(self.wall_m / 2), self._rng.uniform(0, 0.5)
                    depth = inside.size[1 - wall.axis] * self._rng.uniform(0.4, 0.9)
                    aisle = wall.box(low - spare, high + spare, 2 * depth)
                    self._sheet.fill(aisle.within(inside), INK["room"])

    def cut_doorways(self) -> None:
        """Last of all, so that no furniture stands in one."""
        rng = self._rng
        for wall, low, high in self._doorways:
            self._sheet.fill(wall.box(low, high, self._doorway_m), INK["doorway"])
            if rng.random() < self._leaf_share:
                room = min(wall.sides, key=lambda side: INK[side.place])
                inwards = math.copysign(1, sum(room.span(1 - wall.axis)) / 2 - wall.across)
                hinge = (low + high) / 2 + sign(rng) * (high - low + 0.05) / 2
                start = wall.point(hinge, inwards * self.wall_m / 2)
                leaf = (wall.point(hinge, inwards) - wall.point(hinge, 0)) * min(high - low, 1)
                leaf *= cmath.rect(1, rng.normal(0, 0.25))
                self._sheet.block(start + leaf / 2, abs(leaf), 0.05, cmath.phase(leaf))


def _rooms_beside(wall: _Wall) -> int:
    return sum(side.place == "room" for side in wall.sides)

"""A building as rectangles: passages cut through a footprint, and rooms in what is left."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from passerby.simulation.chance import Rng

_OPEN_ROOM_M, _OPEN_ROOM_SHARE = 20, 0.22
_RING_SHARE, _FOYER_SHARE = 0.3, 0.1


@dataclass(frozen=True)
class Space:
    """In metres, to the middle of its walls."""

    x0: float
    y0: float
    x1: float
    y1: float
    place: str = "room"

    @property
    def size(self) -> tuple[float, float]:
        return self.x1 - self.x0, self.y1 - self.y0

    @property
    def long_axis(self) -> int:
        return int(self.size[1] > self.size[0])

    def span(self, axis: int) -> tuple[float, float]:
        return (self.y0, self.y1) if axis else (self.x0, self.x1)

    def between(self, axis: int, low: float, high: float) -> Self:
        return replace(self, y0=low, y1=high) if axis else replace(self, x0=low, x1=high)

    def cut(self, axis: int, *offsets: float) -> list[Self]:
        low, high = self.span(axis)
        edges = low, *(low + offset for offset in offsets), high
        return [self.between(axis, *pair) for pair in pairwise(edges)]

    def within(self, other: Self) -> Self:
        x0, y0 = max(self.x0, other.x0), max(self.y0, other.y0)
        return replace(self, x0=x0, y0=y0, x1=min(self.x1, other.x1), y1=min(self.y1, other.y1))

    def shrunk(self, margin: float) -> Self:
        x0, y0, x1, y1 = self.x0 + margin, self.y0 + margin, self.x1 - margin, self.y1 - margin
        return replace(self, x0=x0, y0=y0, x1=x1, y1=y1)


@dataclass(frozen=True)
class _Architect:
    """One building's habits."""

    rng: Rng
    corridor_m: float
    room_m: float

    def wing(self, space: Space, axis: int) -> Iterator[Space]:
        """A corridor along the axis, with rooms to one side or both."""
        rng, width = self.rng, self.corridor_m * self.rng.uniform(0.8, 1.2)
        left = space.size[1 - axis] - width
        if space.size[axis] > 20 and rng.random() < 0.3:
            space, end = space.cut(axis, space.size[axis] - rng.uniform(3, 9))
            yield from self.row(end, 1 - axis)
        if left < 6 or (left < 12 and rng.random() < 0.3):
            corridor, *sides = space.cut(1 - axis, width)
        else:
            offset = rng.uniform(max(2.8, 0.2 * left), min(left - 2.8, 0.8 * left))
            before, corridor, after = space.cut(1 - axis, offset, offset + width)
            sides = [before, after]
        yield replace(corridor, place="corridor")
        for side in sides:
            yield from self.row(side, axis)

    def ring(self, space: Space) -> Iterator[Space]:
        """A corridor round a core, with rooms outside it."""
        for place in ("room", "corridor"):
            for axis in (0, 1):
                depth = self.rng.uniform(3, 6.5) if place == "room" else self.corridor_m
                first, space, last = space.cut(axis, depth, space.size[axis] - depth)
                for side in (first, last):
                    passage = [replace(side, place=place)]
                    yield from self.row(side, 1 - axis) if place == "room" else passage
        yield from self.row(space, space.long_axis)

    def foyer(self, space: Space) -> Iterator[Space]:
        """A large room that the others open onto."""
        for axis in (0, 1):
            before, after = self.rng.uniform(3, 6.5, 2)
            first, space, last = space.cut(axis, before, space.size[axis] - after)
            yield from (*self.row(first, 1 - axis), *self.row(last, 1 - axis))
        yield space

    def hall(self, space: Space, width: float) -> Iterator[Space]:
        offset = (space.size[1] - width) * self.rng.uniform(0.35, 0.65)
        before, hallway, after = space.cut(1, offset, offset + width)
        yield replace(hallway, place="hallway")
        yield from (*self.row(before, 0), *self.row(after, 0))

    def row(self, space: Space, axis: int) -> Iterator[Space]:
        """What lines a passage that runs along the axis."""
        rng, length, depth = self.rng, space.size[axis], space.size[1 - axis]
        if 6 < depth < _OPEN_ROOM_M and rng.random() < _OPEN_ROOM_SHARE:
            wanted, use = min(depth * rng.uniform(0.7, 1.7), _OPEN_ROOM_M), "room"
        elif depth > 10:
            wanted, use = rng.uniform(9, 18), "wing"
        elif depth > 5 and rng.random() < 0.06:
            wanted, use = self.corridor_m * rng.uniform(0.7, 1), "corridor"
        else:
            wanted = min(max(2, depth / 2.8, self.room_m * rng.lognormal(0, 0.35)), 2.4 * depth)
            use = "suite" if depth > 5 and rng.random() < 0.15 else "room"
        if length > wanted + 2.2:
            space, rest = space.cut(axis, wanted)
            yield from self.row(rest, axis)
        if use == "wing" and space.size[axis] > 1.2 * self.corridor_m + 2.5:
            yield from self.wing(space, 1 - axis)
        elif use == "corridor" and depth > 2.5 * space.size[axis]:
            yield replace(space, place="corridor")
        elif use != "room" or depth > 3 * space.size[axis]:
            yield from space.cut(1 - axis, depth * rng.uniform(0.35, 0.65))
        else:
            yield space


def random_layout(rng: Rng, hallway: bool) -> list[Space]:
    """Spaces that tile a rectangle, whose corner is at 0, 0."""
    architect = _Architect(rng, rng.triangular(1.4, 2.2, 3.8), rng.uniform(2.8, 7))
    if hallway:
        width = rng.uniform(5, 13)
        length = rng.uniform(max(18, 3 * width), 65)
        return list(architect.hall(Space(0, 0, length, width + rng.uniform(9, 22)), width))
    if rng.random() < _FOYER_SHARE:
        return list(architect.foyer(Space(0, 0, *rng.uniform(19, 30, 2))))
    if rng.random() < _RING_SHARE:
        return list(architect.ring(Space(0, 0, rng.uniform(26, 48), rng.uniform(25, 36))))
    return list(architect.wing(Space(0, 0, rng.uniform(14, 50), rng.triangular(8, 14, 36)), 0))

"""Numbers that describe 360° scans, however they are turned. Each function takes a scan a row."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from passerby.places.settings import BEAMS, PlaceSettings

Table = NDArray[np.float32]

_STEP = math.tau / BEAMS
_ANGLES = _STEP * np.arange(BEAMS)
_WAVES = np.exp(-1j * np.outer(_ANGLES, np.arange(-5, 6))).astype(np.complex64)
_CAPS_M = (2, 5)
_GAPS_M = (0.2, 0.5, 1, 2, 4)
_APART = 30  # beams, between the two nearest minima
_BIN = 5


def describe(ranges: Table, settings: PlaceSettings) -> Table:
    """`ranges` has 360 beams, with no gaps."""
    ranges = np.clip(ranges, 0.02, settings.max_range_m)
    ranges = _rolled(ranges, ranges.argmin(axis=1))
    columns = [*_of_the_beams(ranges), *_of_the_polygon(ranges)]
    if settings.profiles:
        columns += _profiles(ranges)
    return np.column_stack(columns).astype(np.float32)


def _rolled(rows: Table, firsts: NDArray[np.intp]) -> Table:
    every_start = sliding_window_view(np.hstack([rows, rows]), rows.shape[1], axis=1)
    return every_start[np.arange(len(rows)), firsts]


def _moments(rows: Table) -> tuple[Table, Table]:
    mean = np.einsum("ij->i", rows) / rows.shape[1]
    squares = np.einsum("ij,ij->i", rows, rows) / rows.shape[1]
    return mean, np.sqrt(np.maximum(squares - mean**2, 0))


def _of_the_beams(ranges: Table) -> Iterator[NDArray[np.generic]]:
    """Martínez Mozos, Stachniss and Burgard's (2005). The nearest beam comes first."""
    for cap in (*_CAPS_M, math.inf):
        capped = np.minimum(ranges, cap)
        steps = np.abs(capped - np.roll(capped, 1, axis=1))
        yield from (*_moments(capped), *_moments(steps))
    for gap in _GAPS_M:
        yield (steps > gap).sum(axis=1, dtype=np.int16)
    others = ranges[:, _APART:-_APART]
    before, after = ranges[:, _APART - 3 : -_APART - 3], ranges[:, _APART + 3 : -_APART + 3]
    second = (others + np.float32(1e3) * (others > np.minimum(before, after))).argmin(axis=1)
    near, far = ranges[:, 0], others[np.arange(len(ranges)), second]
    angle = _ANGLES[second + _APART]
    yield from (near, far, np.abs(near - far * np.exp(1j * angle)), np.abs(math.pi - angle))


def _of_the_polygon(ranges: Table) -> Iterator[NDArray[np.generic]]:
    """Theirs too. Moments are complex, so that turning the polygon changes only their phase."""
    following, squares = np.roll(ranges, -1, axis=1), ranges * ranges
    chords = (ranges - following) ** 2 + (2 - 2 * math.cos(_STEP)) * ranges * following
    area, perimeter = _STEP / 2 * squares.sum(axis=1), np.sqrt(chords).sum(axis=1)
    yield from (np.sqrt(area), perimeter, area / perimeter, 4 * math.pi * area / perimeter**2)

    def integral(power: Table, order: int) -> NDArray[np.complex128]:
        """A column for each harmonic from -5 to 5."""
        sums = (power @ _WAVES.view(np.float32)).view(np.complex64)
        return np.asarray(sums * (_STEP / order), np.complex128)

    cubes = squares * ranges
    third, fourth, fifth = integral(cubes, 3), integral(squares**2, 4), integral(cubes * squares, 5)
    centroid = third[:, 4] / area
    towards = np.column_stack([centroid.real, -centroid.imag]).astype(np.float32)
    along = towards @ np.stack([_WAVES[:, 6].real, _WAVES[:, 6].imag])
    offsets = squares - 2 * ranges * along + (towards**2).sum(axis=1, keepdims=True)
    mean, deviation = _moments(np.sqrt(np.abs(offsets)))
    yield from (mean, deviation, deviation / mean, np.abs(centroid))

    fourier = np.abs(integral(ranges, 1)[:, 5:]) / math.tau
    yield from (fourier[:, 1:], fourier[:, 1:] / fourier[:, :1])

    m11, m20, m21, m30 = fourth[:, 5].real, fourth[:, 3], fifth[:, 4], fifth[:, 2]
    c11, c20 = m11 - np.abs(centroid) ** 2 * area, m20 - centroid**2 * area
    c30 = m30 - 3 * centroid * m20 + 2 * centroid**3 * area
    c21 = m21 - 2 * centroid * m11 - centroid.conj() * (m20 - 2 * centroid**2 * area)
    major, minor = (np.sqrt(2 * np.abs(c11 + sign * np.abs(c20)) / area) for sign in (1, -1))
    yield from (major, minor, minor / major)
    c11, c20, c21, c30 = c11 / area**2, c20 / area**2, c21 / area**2.5, c30 / area**2.5
    # Hu's seven invariants, each under the root that gives them all one scale.
    yield from (c11, np.abs(c20), np.abs(c30), np.abs(c21))
    fifth_and_seventh = c30 * c21.conj() ** 3
    yield np.cbrt(fifth_and_seventh.real)
    yield np.cbrt((c20 * c21.conj() ** 2).real)
    yield np.cbrt(np.abs(fifth_and_seventh.imag))


def _profiles(ranges: Table) -> list[NDArray[np.generic]]:
    """The scan itself, in two forms that start at a landmark and not at the scanner's front.

    The nearest returns, from the nearest of all, show a door's jambs. The furthest, from the long
    axis, see past furniture to the walls.
    """
    near = far = ranges[:, ::_BIN]
    for beam in range(1, _BIN):
        near, far = np.minimum(near, ranges[:, beam::_BIN]), np.maximum(far, ranges[:, beam::_BIN])
    bins = near.shape[1]
    walls = np.maximum(far, np.minimum(np.roll(far, 1, axis=1), np.roll(far, -1, axis=1)))
    waves = np.exp(1j * np.outer(_ANGLES[::_BIN], (1, 2))).astype(np.complex64)
    ahead, axis = ((walls * walls) @ waves.view(np.float32)).view(np.complex64).T
    heading = np.angle(axis) / 2
    heading += math.pi * (np.cos(heading - np.angle(ahead)) < 0)
    first = np.rint(heading / math.tau * bins).astype(np.intp) % bins
    widths = np.sort(walls[:, : bins // 2] + walls[:, bins // 2 :], axis=1)[:, 1::4]
    openings = np.sort(near[:, : bins // 2] + near[:, bins // 2 :], axis=1)[:, :9:2]
    tables = near, _rolled(walls, first), np.sort(walls, axis=1)[:, 2::6], widths, openings
    return [np.log(table) for table in tables]

"""Numbers that describe 360° scans, however they are turned. Each function takes a scan a row."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from passerby.places.settings import BEAMS, PlaceSettings

Table = NDArray[np.float32]

_STEP = math.tau / BEAMS
_ANGLES = _STEP * np.arange(BEAMS)
_WAVES = np.exp(-1j * np.outer(_ANGLES, np.arange(-5, 6))).astype(np.complex64)
_COSINES, _SINES = np.cos(_ANGLES).astype(np.float32), np.sin(_ANGLES).astype(np.float32)
_CAPS_M = (2, 5)
_GAPS_M = (0.2, 0.5, 1, 2, 4)
_APART = 30  # beams, between the two nearest minima
_BIN = 5
_BINS = BEAMS // _BIN
_BIN_HEADINGS = np.exp(1j * _ANGLES[::_BIN]).astype(np.complex64)
_LANES_M, _LANE_LENGTH_M = (0.1, 0.25, 0.45, 0.8), 5  # half of each lane's width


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


def _weighted(rows: Table, waves: NDArray[np.complex64]) -> NDArray[np.complex64]:
    """`rows @ waves`, a row at a time: for a whole table, BLAS would keep every core busy."""
    return np.asarray(rows[:, None] @ waves.view(np.float32))[:, 0].view(np.complex64)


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
        return np.asarray(_weighted(power, _WAVES) * (_STEP / order), np.complex128)

    cubes = squares * ranges
    third, fourth, fifth = integral(cubes, 3), integral(squares**2, 4), integral(cubes * squares, 5)
    centroid = third[:, 4] / area
    x, y = (part[:, None].astype(np.float32) for part in (centroid.real, centroid.imag))
    offsets = (ranges * _COSINES - x) ** 2 + (ranges * _SINES - y) ** 2
    mean, deviation = _moments(np.sqrt(offsets))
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


def _profiles(ranges: Table) -> list[Table]:
    """The scan itself, in two forms that start at a landmark and not at the scanner's front.

    The nearest returns, squared up with the walls, show a door's jambs. The furthest, from the
    long axis, see past furniture to the walls.
    """
    near, far = _binned(_squared_up(ranges), np.minimum), _binned(ranges, np.maximum)
    near = _longer_side_first(np.minimum(near, _LANE_LENGTH_M), near)
    walls = np.maximum(far, np.minimum(np.roll(far, 1, axis=1), np.roll(far, -1, axis=1)))
    ahead, axis = _weighted(walls * walls, np.column_stack([_BIN_HEADINGS, _BIN_HEADINGS**2])).T
    heading = np.angle(axis) / 2
    heading += math.pi * (np.cos(heading - np.angle(ahead)) < 0)
    walls = _rolled(walls, np.rint(heading / math.tau * _BINS + 0.5).astype(np.intp) % _BINS)
    half = _BINS // 2
    widths = np.sort(walls[:, :half] + walls[:, half:], axis=1)[:, 1::4]
    openings = np.sort(near[:, :half] + near[:, half:], axis=1)[:, :9:2]
    quantiles = np.sort(walls, axis=1)[:, 2::6]
    tables = near, _longer_side_first(walls, walls), quantiles, widths, openings, *_lanes(near)
    return [np.log(table) for table in tables]


def _binned(ranges: Table, keep: np.ufunc) -> Table:
    return reduce(keep, (ranges[:, beam::_BIN] for beam in range(_BIN)))


def _squared_up(ranges: Table) -> Table:
    """Turned by up to 45°, to start along or across the walls nearby."""
    sparse = ranges[:, ::_BIN]
    points = sparse * _BIN_HEADINGS
    chords = np.roll(points, -2, axis=1) - points
    lengths = np.abs(chords)
    on_a_surface = lengths < 0.6 * np.minimum(sparse, np.roll(sparse, -2, axis=1))
    votes = np.square(np.square(chords / lengths)) * (np.minimum(lengths, 0.5) * on_a_surface)
    return _rolled(ranges, np.rint(np.angle(votes.sum(axis=1)) / 4 / _STEP).astype(np.intp) % BEAMS)


def _longer_side_first(measure: Table, rows: Table) -> Table:
    """Mirrored where need be, so that a place and its mirror image need be learnt only once."""
    mirrored = measure[:, : _BINS // 2].sum(axis=1) < measure[:, _BINS // 2 :].sum(axis=1)
    return np.where(mirrored[:, None], rows[:, ::-1], rows)


def _lanes(near: Table) -> Iterator[Table]:
    """How far robots of several widths could drive in each of the four directions."""
    quarter = _BINS // 4
    bins = (np.arange(-quarter, quarter)[:, None] + quarter * np.arange(4)) % _BINS
    angles = (np.arange(-quarter, quarter, dtype=np.float32)[:, None, None] + 0.5) * _BIN * _STEP
    ranges = near.T[bins]
    ahead, aside = ranges * np.cos(angles), ranges * np.abs(np.sin(angles))
    for half_width in _LANES_M:
        blocked = ahead + np.float32(_LANE_LENGTH_M) * (aside > half_width)
        yield blocked.min(axis=0).clip(0.02, _LANE_LENGTH_M).T

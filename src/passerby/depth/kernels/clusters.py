"""From voxels to clusters: the free-space rule, the ground histogram, a Gaussian, Quick Shift."""

import math

import cython
import numpy as np
from cython.cimports.passerby.depth.kernels.arrays import (
    Floats,
    Floats2,
    FloatsIn2,
    Ints,
    IntsIn,
    Masks,
    Shorts,
    Shorts2,
)
from numpy.typing import NDArray

from passerby.depth.settings import CandidateSettings

HEIGHT_BINS = 256
ROW = cython.declare(cython.int, 8)  # weights in one vector instruction


def gaussian_weights(sigma: float) -> "NDArray[np.int16]":
    """Whole numbers, so that every CPU breaks a tie between two peaks in the same way."""
    steps = np.arange(-math.ceil(2.5 * sigma), math.ceil(2.5 * sigma) + 1)
    squared = steps**2 + steps[:, None] ** 2
    return np.asarray(np.rint(1024 * np.exp(-squared / (2 * sigma**2))), np.int16)


@cython.final
@cython.cclass
class QuickShift:
    """A column is one ground cell's voxels. Its own grids have a margin, so that no step to a
    neighbour needs a test."""

    weights: Shorts2
    steps: Ints  # to the cells within the link radius, nearest first
    column_at: Ints  # numbered from 1
    histogram: Shorts
    place: Ints
    occupied: Masks
    overhead: Ints
    density: Ints
    parent: Ints
    columns: cython.int
    side: cython.int
    margin: cython.int
    pitch: cython.int
    ground: cython.float
    per_metre: cython.float
    object_top: cython.float
    object_levels: cython.int
    min_overhead: cython.int
    max_gap: cython.int
    min_voxels: cython.int
    min_top: cython.float

    def __init__(self, settings: CandidateSettings) -> None:
        weights = gaussian_weights(settings.smoothing_cells)
        self.weights = np.pad(weights, [(0, 0), (0, ROW - len(weights) % ROW)])
        self.side = settings.grid_side
        self.margin = max(self.weights.shape[1], math.ceil(settings.link_radius_cells))
        self.pitch = self.side + 2 * self.margin
        reach = range(-int(settings.link_radius_cells), int(settings.link_radius_cells) + 1)
        steps = sorted([(a * a + b * b, a * self.pitch + b) for a in reach for b in reach])
        limit = settings.link_radius_cells**2
        self.steps = np.array([step for far, step in steps if 0 < far <= limit], np.int32)
        self.column_at = np.zeros(self.pitch * self.pitch, np.int32)
        self.histogram = np.zeros(self.pitch * self.pitch, np.int16)
        self.place, self.overhead, self.density, self.parent = np.zeros(
            (4, self.side * self.side + 1), np.int32
        )
        self.occupied = np.zeros(self.side * self.side + 1, np.uint64)
        self.ground, self.per_metre = settings.ground_band_m, 1 / settings.voxel_m
        self.object_top = settings.object_band_m
        self.object_levels = math.ceil((self.object_top - self.ground) * self.per_metre)
        self.min_overhead = settings.free_space_min_voxels
        self.max_gap = round(settings.free_space_gap_m / settings.voxel_m)
        self.min_voxels, self.min_top = settings.min_voxels, settings.min_top_m

    def __call__(
        self, points: FloatsIn2, cells: IntsIn
    ) -> "tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.float32]]":
        """The clusters' points, each cluster's span of them, and each one's peak.

        Within a span the points rise, give or take 1/256 of the object band.
        """
        if points.shape[0] != cells.shape[0] or points.shape[1] != 3:
            raise ValueError("each point needs three coordinates and a cell")
        column_of: Ints = self._stack(points, cells)
        self._remove_structures()
        voxel: cython.Py_ssize_t
        for voxel in range(points.shape[0]):
            if column_of[voxel] and self.occupied[column_of[voxel]] & self._bit(points[voxel, 2]):
                self.histogram[self.place[column_of[voxel]]] += 1
            else:
                column_of[voxel] = 0
        self._smooth()
        self._climb()
        try:
            return self._gather(points, column_of)
        finally:
            self._clear()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _bit(self, z: cython.float) -> cython.ulonglong:
        level: cython.int = cython.cast(cython.int, (z - self.ground) * self.per_metre)
        return cython.cast(cython.ulonglong, 1) << max(0, min(level, 63))

    @cython.cfunc
    def _stack(self, points: FloatsIn2, cells: IntsIn) -> Ints:
        """Each voxel's column, or 0 for one that is above the object band."""
        column_of: Ints = np.zeros(points.shape[0], np.int32)
        for voxel in range(points.shape[0]):
            cell: cython.int = cells[voxel]
            if not (0 <= cell < self.side * self.side and points[voxel, 2] >= 0):
                continue
            place: cython.int = cell + (cell // self.side) * 2 * self.margin
            place += self.margin * (self.pitch + 1)
            if self.column_at[place] == 0:
                self.columns += 1
                self.column_at[place] = self.columns
                self.place[self.columns] = place
            column: cython.int = self.column_at[place]
            if points[voxel, 2] < self.object_top:
                self.occupied[column] |= self._bit(points[voxel, 2])
                column_of[voxel] = column
            else:
                self.overhead[column] += 1
        return column_of

    @cython.cfunc
    @cython.exceptval(check=False)
    def _remove_structures(self) -> cython.void:
        """What fills the free space overhead is no person, down to the first large gap in it."""
        column: cython.int
        along: cython.int
        across: cython.int
        for column in range(1, self.columns + 1):
            if self.overhead[column] == 0:
                continue
            overhead: cython.int = 0
            for along in range(-1, 2):
                for across in range(-1, 2):
                    place: cython.int = self.place[column] + along * self.pitch + across
                    overhead += self.overhead[self.column_at[place]]
            level: cython.int = min(self.object_levels, 64) - 1
            gap: cython.int = 0
            while overhead >= self.min_overhead and level >= 0 and gap <= self.max_gap:
                bit: cython.ulonglong = cython.cast(cython.ulonglong, 1) << level
                gap = 0 if self.occupied[column] & bit else gap + 1
                self.occupied[column] &= ~bit
                level -= 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _smooth(self) -> cython.void:
        """Only at occupied cells, since only they take part in Quick Shift."""
        corner: cython.int = self.weights.shape[0] // 2 * (self.pitch + 1)
        column: cython.int
        for column in range(1, self.columns + 1):
            if self.histogram[self.place[column]] == 0:
                continue
            density: cython.int = 0
            for part in range(self.weights.shape[1] // 8):
                for row in range(self.weights.shape[0]):
                    first: cython.Py_ssize_t = self.place[column] - corner + row * self.pitch
                    counts: cython.p_short = cython.address(self.histogram[first + 8 * part])
                    weights: cython.p_short = cython.address(self.weights[row, 8 * part])
                    for k in range(8):
                        density += counts[k] * weights[k]
            self.density[column] = density

    @cython.cfunc
    @cython.exceptval(check=False)
    def _climb(self) -> cython.void:
        """Link each column to the nearest denser one in reach, then to the peak that leads to."""
        column: cython.int
        for column in range(1, self.columns + 1):
            self.parent[column] = column
            density: cython.int = self.density[column]
            if density == 0:
                continue
            for k in range(self.steps.shape[0]):
                other: cython.int = self.column_at[self.place[column] + self.steps[k]]
                if self.density[other] > density - (self.steps[k] < 0):
                    self.parent[column] = other
                    break
        for column in range(1, self.columns + 1):
            while self.parent[column] != self.parent[self.parent[column]]:
                self.parent[column] = self.parent[self.parent[column]]

    def _gather(
        self, points: FloatsIn2, column_of: Ints
    ) -> "tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.float32]]":
        size: Ints = np.zeros(self.columns + 1, np.int32)
        top: Floats = np.zeros(self.columns + 1, np.float32)
        for voxel in range(points.shape[0]):
            peak: cython.int = self.parent[column_of[voxel]]
            size[peak] += 1
            top[peak] = max(top[peak], points[voxel, 2])

        starts: Ints = np.zeros(self.columns + 1, np.int32)
        peaks: Floats2 = np.zeros((self.columns + 1, 2), np.float32)
        cursor: Ints = np.full(self.columns + 1, -1, np.int32)
        middle: cython.float = self.side // 2 + self.margin - 0.5
        found: cython.int = 0
        for peak in range(1, self.columns + 1):
            if size[peak] >= self.min_voxels and top[peak] >= self.min_top:
                cursor[peak] = starts[found]
                starts[found + 1] = starts[found] + size[peak]
                peaks[found, 0] = (self.place[peak] // self.pitch - middle) / self.per_metre
                peaks[found, 1] = (self.place[peak] % self.pitch - middle) / self.per_metre
                found += 1

        result = np.empty((starts[found], 3), np.float32)
        gathered: Floats2 = result
        rising: Ints = self._rising(points, column_of)
        for k in range(rising.shape[0]):
            peak = self.parent[column_of[rising[k]]]
            if cursor[peak] >= 0:
                for axis in range(3):
                    gathered[cursor[peak], axis] = points[rising[k], axis]
                cursor[peak] += 1
        spans = np.empty((found, 2), np.int32)
        spans[:, 0], spans[:, 1] = starts[:found], starts[1 : found + 1]
        return result, spans, np.array(peaks[:found])

    @cython.cfunc
    def _rising(self, points: FloatsIn2, column_of: Ints) -> Ints:
        """A counting sort of the kept voxels by height."""
        bins: cython.int = HEIGHT_BINS
        per_bin: cython.float = bins / self.object_top
        below: Ints = np.zeros(bins + 2, np.int32)
        for voxel in range(points.shape[0]):
            if column_of[voxel]:
                below[cython.cast(cython.int, points[voxel, 2] * per_bin) + 1] += 1
        for k in range(bins + 1):
            below[k + 1] += below[k]
        order: Ints = np.empty(below[bins + 1], np.int32)
        for voxel in range(points.shape[0]):
            if column_of[voxel]:
                k = cython.cast(cython.int, points[voxel, 2] * per_bin)
                order[below[k]] = voxel
                below[k] += 1
        return order

    @cython.cfunc
    @cython.exceptval(check=False)
    def _clear(self) -> cython.void:
        column: cython.int
        for column in range(1, self.columns + 1):
            self.column_at[self.place[column]] = self.histogram[self.place[column]] = 0
            self.overhead[column] = self.density[column] = 0
            self.occupied[column] = 0
        self.columns = 0

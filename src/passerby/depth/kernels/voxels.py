"""From a depth image to voxel centroids in the floor frame, in one pass."""

import cython
import numpy as np
from cython.cimports.libc.math import fabsf
from cython.cimports.passerby.depth.kernels.arrays import (
    Depth,
    DoublesIn2,
    Floats2,
    FloatsIn3,
    Ints,
    Readings,
)
from numpy.typing import NDArray

from passerby.depth.settings import CandidateSettings
from passerby.sensors.camera import Camera

BLOCK = cython.declare(cython.int, 8)


@cython.final
@cython.cclass
class VoxelGrid:
    """Near pixels mostly share voxels, so each 8×8 block is read only as densely as its
    furthest reading needs to keep samples `sample_spacing_m` apart."""

    rays: FloatsIn3
    column_of_cell: Ints  # numbered from 1, so that untouched memory means none
    voxel_of_slot: Ints  # likewise
    sums: Floats2
    cells: Ints
    slots: Ints
    furthest: Readings
    columns: cython.int
    voxels: cython.int
    side: cython.int
    levels: cython.int
    per_metre: cython.float
    reach: cython.float
    ground: cython.float
    growth: cython.float
    top: cython.float
    every_pixel_from_m: cython.float

    def __init__(self, camera: Camera, settings: CandidateSettings) -> None:
        self.rays = camera.rays()
        self.side, self.levels = settings.grid_side, settings.levels
        self.per_metre = 1 / settings.voxel_m
        self.reach = settings.max_range_m
        self.ground, self.growth = settings.ground_band_m, settings.ground_band_growth
        self.top = settings.free_space_band_m
        self.every_pixel_from_m = settings.sample_spacing_m * min(camera.fx, camera.fy) / 2
        # Sized for the worst frame. Pages that are never touched cost no memory.
        columns = min(camera.width * camera.height, self.side * self.side) + 1
        voxels = min(camera.width * camera.height, columns * self.levels) + 1
        self.column_of_cell = np.zeros(self.side * self.side, np.int32)
        self.voxel_of_slot = np.zeros(columns * self.levels, np.int32)
        self.sums = np.zeros((voxels, 4), np.float32)
        self.cells = np.zeros(voxels, np.int32)
        self.slots = np.zeros(voxels, np.int32)
        self.furthest = np.zeros(camera.width + BLOCK, np.uint16)

    def __call__(
        self, depth: Depth, unit_m: cython.float, rotation: DoublesIn2, height_m: cython.float
    ) -> "tuple[NDArray[np.float32], NDArray[np.int32], float]":
        """The voxels' centroids, their ground cells, and the share of pixels with a reading."""
        rows: cython.int = depth.shape[0]
        width: cython.int = depth.shape[1]
        if rows != self.rays.shape[0] or width != self.rays.shape[1]:
            raise ValueError("the image is not of the camera's size")
        if rotation.shape[0] != 3 or rotation.shape[1] != 3:
            raise ValueError("the rotation is not 3×3")
        turn = cython.declare(cython.float[9])
        for k in range(9):
            turn[k] = rotation[k // 3, k % 3]
        with cython.nogil:  # so that another thread can decode the next frame
            seen = self._read(depth, unit_m, turn, height_m)
        return *self._drain(), seen / cython.cast(cython.double, rows * width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _read(
        self, depth: Depth, unit_m: cython.float, turn: cython.p_float, height_m: cython.float
    ) -> cython.long:
        """Add the image to the grid, and estimate how many of its pixels have a reading."""
        rows: cython.int = depth.shape[0]
        width: cython.int = depth.shape[1]
        seen: cython.long = 0
        first_row: cython.int
        first_column: cython.int
        for first_row in range(0, rows, 8):
            last_row: cython.int = min(first_row + BLOCK, rows)
            self._find_furthest(depth, first_row, last_row)
            for first_column in range(0, width, 8):
                stride: cython.int = self._stride(first_column, unit_m)
                if stride == 0:
                    continue
                last_column: cython.int = min(first_column + BLOCK, width)
                row: cython.int = first_row + stride // 2
                while row < last_row:
                    column: cython.int = first_column + stride // 2
                    while column < last_column:
                        reading: cython.int = depth[row, column]
                        if 0 < reading < 65535:
                            seen += stride * stride
                            self._add(row, column, reading * unit_m, turn, height_m)
                        column += stride
                    row += stride
        return seen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _find_furthest(
        self, depth: Depth, first_row: cython.int, last_row: cython.int
    ) -> cython.void:
        """Each column's largest reading plus one, which wraps 65535 (no reading) to 0."""
        furthest: cython.p_ushort = cython.address(self.furthest[0])
        for column in range(depth.shape[1]):
            furthest[column] = 0
        for row in range(first_row, last_row):
            for column in range(depth.shape[1]):
                reading: cython.ushort = depth[row, column] + 1
                furthest[column] = max(furthest[column], reading)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _stride(self, first_column: cython.int, unit_m: cython.float) -> cython.int:
        furthest: cython.int = 0
        for k in range(8):
            furthest = max(furthest, self.furthest[first_column + k])
        if furthest <= 1:
            return 0
        stride: cython.int = 1
        while stride < BLOCK and furthest * unit_m * stride < self.every_pixel_from_m:
            stride *= 2
        return stride

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add(
        self,
        row: cython.int,
        column: cython.int,
        distance: cython.float,
        turn: cython.p_float,
        height_m: cython.float,
    ) -> cython.void:
        right: cython.float = self.rays[row, column, 0]
        down: cython.float = self.rays[row, column, 1]
        z: cython.float = (turn[6] * right + turn[7] * down + turn[8]) * distance + height_m
        if not (self.ground + self.growth * fabsf(distance) <= z < self.top):
            return
        x: cython.float = (turn[0] * right + turn[1] * down + turn[2]) * distance
        y: cython.float = (turn[3] * right + turn[4] * down + turn[5]) * distance
        if not (fabsf(x) < self.reach and fabsf(y) < self.reach):
            return
        middle: cython.float = self.side // 2
        along: cython.int = cython.cast(cython.int, x * self.per_metre + middle)
        across: cython.int = cython.cast(cython.int, y * self.per_metre + middle)
        level: cython.int = cython.cast(cython.int, (z - self.ground) * self.per_metre)
        cell: cython.int = min(along, self.side - 1) * self.side + min(across, self.side - 1)
        if self.column_of_cell[cell] == 0:
            self.columns += 1
            self.column_of_cell[cell] = self.columns
        slot: cython.int = self.column_of_cell[cell] * self.levels + min(level, self.levels - 1)
        if self.voxel_of_slot[slot] == 0:
            self.voxels += 1
            self.voxel_of_slot[slot] = self.voxels
            self.cells[self.voxels] = cell
            self.slots[self.voxels] = slot
        total: cython.p_float = cython.address(self.sums[self.voxel_of_slot[slot], 0])
        total[0] += x
        total[1] += y
        total[2] += z
        total[3] += 1

    def _drain(self) -> "tuple[NDArray[np.float32], NDArray[np.int32]]":
        """Hand out the voxels, and clear only what this frame touched."""
        result = np.empty((self.voxels, 3), np.float32)
        points: Floats2 = result
        cells = np.array(self.cells[1 : self.voxels + 1])
        voxel: cython.int
        for voxel in range(1, self.voxels + 1):
            share: cython.float = 1 / self.sums[voxel, 3]
            for axis in range(3):
                points[voxel - 1, axis] = self.sums[voxel, axis] * share
                self.sums[voxel, axis] = 0
            self.sums[voxel, 3] = 0
            self.column_of_cell[self.cells[voxel]] = 0
            self.voxel_of_slot[self.slots[voxel]] = 0
        self.columns = self.voxels = 0
        return result, cells

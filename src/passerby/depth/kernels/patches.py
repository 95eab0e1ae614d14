"""Upright depth patches of one metric size, which face the camera."""

import cython
import numpy as np
from cython.cimports.libc.math import hypotf
from cython.cimports.passerby.depth.kernels.arrays import Bytes3, Depth, DoublesIn2, FloatsIn2
from numpy.typing import NDArray

from passerby.sensors.camera import Camera

# A cell holds how far behind the patch's plane the camera sees, in steps from CENTRE, or a code.
OUTSIDE = 0
NO_READING = 1
NEAREST = 2
CENTRE = 128
STEP_M = 0.0125
MAX_COLUMNS = 128


@cython.final
@cython.cclass
class PatchSampler:
    """Each cell takes the pixel that looks through its middle. A patch does not depend on how
    well the candidate was cut from what is around it."""

    lens: cython.float[8]
    fx: cython.float
    fy: cython.float
    cx: cython.float
    cy: cython.float
    widest_squared: cython.float
    width: cython.int
    height: cython.int
    rows: cython.int
    columns: cython.int
    cell_m: cython.float

    def __init__(self, camera: Camera, rows: int, columns: int, cell_m: float) -> None:
        if not 0 < columns <= MAX_COLUMNS:
            raise ValueError("too many columns")
        self.lens = camera.lens()
        self.fx, self.fy, self.cx, self.cy = camera.fx, camera.fy, camera.cx, camera.cy
        # Beyond the image a lens's polynomial may turn round, and point back into it.
        self.widest_squared = camera.widest_ray() ** 2
        self.width, self.height = camera.width, camera.height
        self.rows, self.columns, self.cell_m = rows, columns, cell_m

    def __call__(
        self,
        depth: Depth,
        unit_m: cython.float,
        rotation: DoublesIn2,
        height_m: cython.float,
        anchors: FloatsIn2,
    ) -> "NDArray[np.uint8]":
        """An anchor is the x and y of a patch's middle, and the height of its upper edge."""
        if depth.shape[0] != self.height or depth.shape[1] != self.width:
            raise ValueError("the image is not of the camera's size")
        if rotation.shape[0] != 3 or rotation.shape[1] != 3 or anchors.shape[1] != 3:
            raise ValueError("the rotation or the anchors are not three wide")
        result = np.empty((anchors.shape[0], self.rows, self.columns), np.uint8)
        patches: Bytes3 = result
        first = cython.declare(cython.float[3])
        step = cython.declare(cython.float[3])
        pixels = cython.declare(cython.int[128])
        gains = cython.declare(cython.float[128])
        per_step: cython.float = 1 / STEP_M
        outside: cython.int = OUTSIDE
        no_reading: cython.int = NO_READING
        nearest: cython.float = NEAREST
        centre: cython.float = CENTRE + 0.5
        readings: cython.p_const_ushort = cython.address(depth[0, 0])
        for k in range(anchors.shape[0]):
            x, y = anchors[k, 0], anchors[k, 1]
            away: cython.float = max(hypotf(x, y), 1e-3)
            for axis in range(3):
                step[axis] = (rotation[0, axis] * y - rotation[1, axis] * x) * self.cell_m / away
            for row in range(self.rows):
                z: cython.float = anchors[k, 2] - (row + 0.5) * self.cell_m - height_m
                for axis in range(3):
                    first[axis] = rotation[0, axis] * x + rotation[1, axis] * y
                    first[axis] += rotation[2, axis] * z - step[axis] * (self.columns - 1) / 2
                self._project_row(first, step, pixels, gains)
                for column in range(self.columns):
                    reading: cython.int = readings[max(pixels[column], 0)]
                    level: cython.float = (reading * unit_m * gains[column] - 1) * away * per_step
                    level = level + centre if level + centre > nearest else nearest
                    code: cython.int = cython.cast(cython.int, level if level < 255 else 255)
                    code = code if 0 < reading < 65535 else no_reading
                    patches[k, row, column] = code if pixels[column] >= 0 else outside
        return result

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _project_row(
        self,
        first: cython.p_float,
        step: cython.p_float,
        pixels: cython.p_int,
        gains: cython.p_float,
    ) -> cython.void:
        """Each cell's index in the image, or -1, and one over its distance along the axis."""
        k1, k2, p1, p2 = self.lens[0], self.lens[1], self.lens[2], self.lens[3]
        k3, k4, k5, k6 = self.lens[4], self.lens[5], self.lens[6], self.lens[7]
        half: cython.float = 0.5
        one: cython.float = 1
        two: cython.float = 2
        column: cython.int
        for column in range(self.columns):
            gain: cython.float = one / (first[2] + column * step[2])
            x: cython.float = (first[0] + column * step[0]) * gain
            y: cython.float = (first[1] + column * step[1]) * gain
            r2: cython.float = x * x + y * y
            radial: cython.float = one + r2 * (k1 + r2 * (k2 + r2 * k3))
            radial /= one + r2 * (k4 + r2 * (k5 + r2 * k6))
            radial += two * (p1 * y + p2 * x)
            u: cython.float = (x * radial + p2 * r2) * self.fx + self.cx + half
            v: cython.float = (y * radial + p1 * r2) * self.fy + self.cy + half
            inside: cython.bint = (gain > 0) & (r2 <= self.widest_squared)
            inside &= (u >= 0) & (u < self.width) & (v >= 0) & (v < self.height)
            u, v = (u if inside else -one), (v if inside else 0)
            pixels[column] = cython.cast(cython.int, v) * self.width + cython.cast(cython.int, u)
            gains[column] = gain

"""What parts a map from its drawing: a building that is not square, and a laser's mistakes."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from passerby.simulation.chance import Rng, pick
from passerby.simulation.places.sheet import SOLID, UNLABELLED

Cells = NDArray[np.uint8]


def warped(rng: Rng, image: Image.Image) -> Cells:
    """Tapered, bent and turned, with cells twice as large. Walls were drawn finer so that they
    come out as straight as a grid allows."""
    width, height = image.size
    along = np.linspace(-1, 1, width)
    scale = 1 + along * rng.uniform(-0.3, 0.3) * (rng.random() < 0.3)
    kink = np.abs(along - rng.uniform(-0.6, 0.6))
    bend = pick(rng, [0 * along] * 4 + [kink, kink, along**2 / 1.5]) * rng.uniform(-0.55, 0.55)
    tops = bend * width / 2 - scale * height / 2
    tops -= tops.min()
    rows = np.arange((tops + scale * height).max(), dtype=np.float32)[:, None]
    sources = ((rows - tops.astype(np.float32)) / scale.astype(np.float32)).astype(np.int32)
    bent = np.take_along_axis(np.asarray(image), sources.clip(0, height - 1), axis=0)
    degrees = pick(rng, (0, rng.normal(0, 3), rng.uniform(0, 360)))
    turned = Image.fromarray(bent).rotate(degrees, expand=True)
    return np.pad(np.asarray(turned.crop(turned.getbbox()))[::2, ::2], 4)


def as_a_laser_maps(rng: Rng, cells: Cells, cell_m: float) -> Cells:
    """Ragged walls with gaps and nothing known behind them, speckle, shadows and stray beams."""
    free = (cells > 0) & (cells < SOLID)
    rough = _blotches(rng, cells.shape, 0.1 / cell_m)
    face = ndimage.binary_dilation(free, iterations=math.ceil(rng.uniform(0.06, 0.15) / cell_m))
    cells = np.where(face, cells, np.uint8(0))
    cells[face & ~free] = SOLID
    cells[ndimage.binary_dilation(~free) & free & (rough > rng.uniform(0.5, 0.8))] = SOLID
    cells[face & ~free & (rough < rng.uniform(0.1, 0.3))] = UNLABELLED
    cells[free & (rng.random(cells.shape, np.float32) < rng.uniform(0, 0.4) * cell_m**2)] = SOLID
    shaded = _blotches(rng, cells.shape, 0.7 / cell_m) + rough / 4 > rng.uniform(0.95, 1.2)
    cells[shaded & (cells == 1)] = 0

    beams = Image.new("1", cells.shape[::-1])
    pen = ImageDraw.Draw(beams)
    for row, column in rng.choice(np.argwhere(free[::4, ::4]) * 4, rng.integers(8)):
        for angle in rng.uniform(0, math.tau) + rng.normal(0, 0.15, rng.integers(1, 12)):
            end = complex(column, row) + rng.uniform(2, 9) / cell_m * np.exp(1j * angle)
            pen.line((int(column), int(row), end.real, end.imag), 1, pick(rng, (1, 1, 2)))
    cells[np.asarray(beams) & ~free] = UNLABELLED
    return cells


def _blotches(rng: Rng, shape: tuple[int, ...], size: float) -> NDArray[np.float32]:
    """Noise from 0 to 1 that varies over `size` cells."""
    coarse = rng.random([math.ceil(side / size) for side in shape], np.float32)
    fine = Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BILINEAR)
    return np.asarray(fine)

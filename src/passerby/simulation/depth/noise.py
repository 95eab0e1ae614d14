"""What each kind of depth camera makes of a perfect view. Zero is no reading."""

from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Protocol

import numpy as np
from scipy import ndimage

from passerby.simulation.chance import Rng
from passerby.simulation.world.shapes import Array

_FIELD_SHAPE = (768, 1024)


@dataclass(frozen=True)
class View:
    """What each ray hits, as float32 images."""

    depth: Array
    reflectivity: Array
    facing: Array  # the cosine of the angle of incidence
    rays: Array


class Noise(Protocol):
    """A sensor's way of measuring."""

    def __call__(self, rng: Rng, view: View) -> Array:
        """Measured depth in metres."""


@cache
def _field(grain: float) -> Array:
    white = np.random.default_rng(int(grain * 10)).standard_normal(_FIELD_SHAPE, np.float32)
    smooth = ndimage.gaussian_filter(white, grain, mode="wrap", truncate=3) if grain else white
    return np.asarray(smooth / smooth.std())


def _noise(rng: Rng, like: Array, grain: float = 0) -> Array:
    """Unit noise, correlated over `grain` pixels: a crop of a stored field, which is cheap."""
    rows, columns = like.shape
    top, left = rng.integers(_FIELD_SHAPE[0] - rows), rng.integers(_FIELD_SHAPE[1] - columns)
    return _field(grain)[top : top + rows, left : left + columns]


def _spread(image: Array, combine: np.ufunc) -> Array:
    """Combines each pixel's 3 x 3 neighbourhood."""
    padded = np.pad(image, 1, mode="edge")
    rows = combine(combine(padded[:-2], padded[1:-1]), padded[2:])
    return np.asarray(combine(combine(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))


def _ragged(rng: Rng, image: Array, pixels: float, grain: float) -> Array:
    """Each pixel takes the value of one nearby, in small patches."""
    rows, columns = image.shape
    down, across = (np.rint(_noise(rng, image, grain) * pixels).astype(np.int32) for _ in range(2))
    down = np.clip(down + np.arange(rows, dtype=np.int32)[:, None], 0, rows - 1)
    across = np.clip(across + np.arange(columns, dtype=np.int32), 0, columns - 1)
    return np.asarray(image.take(down * columns + across))


def _shadowed(inverse_depth: Array, rays: Array, baseline_m: float) -> Array:
    """The pixels that a projector or second camera, off to one side, cannot see."""
    side = 1 if baseline_m > 0 else -1
    bearing = (side * rays[..., 0] + abs(baseline_m) * inverse_depth)[:, ::side]
    return np.asarray(bearing < np.maximum.accumulate(bearing, axis=1) - 0.001)[:, ::side]


@dataclass(frozen=True)
class TimeOfFlight:
    """Jitter and dropout grow as the returned light fades; edges mix near and far."""

    reach_m: float  # where a white wall on the axis fades out
    jitter_m: float  # the deviation just before that
    vignetting: float
    flying_share: float  # of the mixed pixels at edges; the camera filters out the rest
    blur: float

    def __call__(self, rng: Rng, view: View) -> Array:
        depth = view.depth
        off_axis = 1 + view.rays[..., 0] ** 2 + view.rays[..., 1] ** 2
        signal = view.reflectivity * (0.04 + view.facing) * (self.reach_m / depth) ** 2
        signal *= np.exp(0.3 * _noise(rng, depth, 5) - self.vignetting * 0.5 * (off_axis - 1) ** 2)
        signal /= off_axis

        neighbour = depth.copy()
        neighbour[:, 1:] = depth[:, :-1]
        neighbour[1::2, ::2] = depth[:-1:2, ::2]
        gap = neighbour - depth
        pixel = float(view.rays[0, 1, 0] - view.rays[0, 0, 0])
        slope = np.minimum(1.5 * pixel / (view.facing + 1e-3), 0.2)  # a slanted surface is no edge
        edge = np.abs(gap) > 0.06 + (0.015 + slope) * depth
        mix = rng.random(int(edge.sum()), np.float32)
        flying = (rng.random(len(mix)) < self.flying_share) & (np.abs(gap[edge]) < 3)
        measured = depth.copy()
        measured[edge] += gap[edge] * mix * flying
        if self.blur:
            soft = 9 / _spread(1 / measured, np.add)
            measured += self.blur * (soft - measured)

        deviation = 0.0012 + self.jitter_m / np.sqrt(np.maximum(signal, 1))
        measured += deviation * _noise(rng, depth) + 0.003 * _noise(rng, depth, 12)
        valid = signal > 1 + 0.35 * _noise(rng, depth)
        valid[edge] &= flying | (mix < 0.3)
        return np.asarray(measured * (valid & (signal > 0.3)))


@dataclass(frozen=True)
class StructuredLight:
    """Disparity in steps, from windows of a projected pattern that casts shadows."""

    reach_m: float
    step: float  # of inverse depth, in 1/m
    baseline_m: float
    raggedness: float  # pixels
    edge_loss: float
    warp: float  # a slow error of inverse depth, in 1/m

    def __call__(self, rng: Rng, view: View) -> Array:
        # Whatever is thinner than the matching window vanishes.
        inverse = _spread(_spread(1 / view.depth, np.minimum), np.maximum)
        signal = view.reflectivity * np.sqrt(view.facing) * (self.reach_m * inverse) ** 2
        patches = 0.45 * _noise(rng, inverse, 1.5) + 0.45 * _noise(rng, inverse, 5)
        valid = (signal > np.exp(patches)) & ~_shadowed(inverse, view.rays, self.baseline_m)
        edge = _spread(inverse, np.maximum) > 1.08 * inverse
        valid &= ~(edge & (_noise(rng, inverse, 1.5) < 3 * self.edge_loss - 1.5))

        inverse = _ragged(rng, inverse * valid, self.raggedness, 1.0)
        valid = inverse > 0
        inverse += self.step * 0.35 * _noise(rng, inverse, 1.0)
        inverse += self.warp * 0.4 * _noise(rng, inverse, 30)
        return np.asarray(valid / (np.maximum(np.rint(inverse / self.step), 1) * self.step))


@dataclass(frozen=True)
class Stereo:
    """Wavy disparity, near things fattened and smeared into the background, and holes."""

    waviness: float  # of inverse depth, in 1/m
    baseline_m: float
    smear: float
    hole_share: float

    def __call__(self, rng: Rng, view: View) -> Array:
        inverse = _spread(_spread(1 / view.depth, np.minimum), np.maximum)
        hidden = _shadowed(inverse, view.rays, -self.baseline_m)
        inverse = _ragged(rng, _spread(inverse, np.maximum), 0.9, 1.5)
        soft = _spread(_spread(inverse, np.add), np.add) / 81
        # Small steps are smoothed over; large ones mostly stay sharp.
        inverse = np.where(np.abs(soft - inverse) < 0.06 * self.smear, soft, inverse)
        waves = 0.5 * _noise(rng, inverse, 1.5) + 0.75 * _noise(rng, inverse, 5)
        inverse += self.waviness * (waves + 0.4 * _noise(rng, inverse, 12))

        texture = 0.8 * _noise(rng, inverse, 5) + 0.6 * _noise(rng, inverse, 1.5)
        texture += np.minimum(view.reflectivity * 60 - 1.5, 0) + np.minimum(inverse * 4 - 1, 0.8)
        valid = texture > NormalDist().inv_cdf(max(self.hole_share, 1e-6))
        valid &= ~(hidden & (_noise(rng, inverse, 5) < 1.2))
        return np.asarray(valid / np.maximum(inverse, 0.02))

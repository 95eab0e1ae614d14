"""Whether a frame shows anything that the last kept one did not."""

from collections.abc import Iterator
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.camera import Camera
from passerby.sensors.laser import whole_turn
from passerby.sensors.readings import Scan

Metres = NDArray[np.float32]  # NaN is no reading

_FOCAL_LENGTH = 180  # of the thinned image, in which a body at 15 m is still 5 pixels wide
_LEAST_STEP_M = 0.08
_NOISE_MARGIN = 6  # times the median difference, which is 4 standard deviations
_MOST_NOISE_PER_M = 0.02  # times the range squared. Any more is the camera's own motion
_RANGES_M = np.geomspace(0.5, 32, 13)
_TILE = 12  # pixels
_LEAST_AREA_M2, _AREA_PIXELS = 0.02, (8, 100)  # about a face
_SHARE = 0.4  # of all the change in a frame
_LEAST_STRIP_M, _STRIP_PIXELS = 0.5, (12, 40)  # about a trunk's side
_LEG_BEAMS, _HOLE_BEAMS = 2, 4  # side by side, before a return and before none


class Duplicates:
    """Frames are compared with the last one kept, so that slow motion adds up.

    No model is asked, since the people whom it misses are those most worth labelling.
    """

    def __init__(self, camera: Camera) -> None:
        self._stride = max(round(camera.fx / _FOCAL_LENGTH), 1)
        self._pixel_m = self._stride / camera.fx  # at one metre
        self._unit_m = np.float32(camera.depth_unit_m)
        self._on_its_side = camera.mount is not None and round(camera.mount.roll_deg / 90) % 2 == 1
        self._kept: Metres | None = None

    def keep(self, depth: NDArray[np.uint16]) -> None:
        self._kept = self._thinned(depth)

    def __contains__(self, depth: NDArray[np.uint16]) -> bool:
        if (old := self._kept) is None:
            return False
        new = self._thinned(depth)
        noise_m = _noise(old, new)
        return not (self._shows_more(new, old, noise_m) or self._shows_more(old, new, noise_m))

    def _thinned(self, depth: NDArray[np.uint16]) -> Metres:
        some = (depth.T if self._on_its_side else depth)[:: self._stride, :: self._stride]
        return np.where((some > 0) & (some < 65535), some * self._unit_m, np.float32("nan"))

    def _shows_more(self, one: Metres, other: Metres, noise_m: NDArray[np.floating]) -> bool:
        """Whether `one` has something before all that `other` has within a pixel of it."""
        nearest = reduce(np.fmin, _shifts(np.pad(other, 1, constant_values=np.nan), 3))
        before = _is_before(one, nearest, noise_m)
        pixel_m = one[1:, 1:] * self._pixel_m
        if _patches(_solid(before), pixel_m).max() >= 1:
            return True
        # Holes open and close in blobs. So where there was no reading, it takes an upright strip,
        # or a patch that stands out from the flicker elsewhere.
        changed = _solid(before | (np.isnan(nearest) & np.isfinite(one)))
        patches = _patches(changed, pixel_m)
        return _has_strip(changed, pixel_m) or patches.max() >= max(2, _SHARE * patches.sum() / 4)


class ScanDuplicates:
    """The same for a laser's scans."""

    def __init__(self) -> None:
        self._kept: Metres | None = None

    def keep(self, scan: Scan) -> None:
        self._kept = self._ranges(scan)

    def __contains__(self, scan: Scan) -> bool:
        old, new = self._kept, self._ranges(scan)
        if old is None or old.shape != new.shape:
            return False
        noise_m = _noise(old[None], new[None])
        return not (self._shows_more(new, old, noise_m) or self._shows_more(old, new, noise_m))

    @staticmethod
    def _ranges(scan: Scan) -> Metres:
        ranges = whole_turn(scan).ranges
        return np.where(ranges > 0, ranges, np.float32("nan"))

    @staticmethod
    def _shows_more(one: Metres, other: Metres, noise_m: NDArray[np.floating]) -> bool:
        nearest = reduce(np.fmin, (np.roll(other, shift) for shift in (-1, 0, 1)))
        before = _is_before(one, nearest, noise_m)
        changed = before | (np.isnan(nearest) & np.isfinite(one))
        return any(
            reduce(np.logical_and, (np.roll(flags, shift) for shift in range(beams))).any()
            for flags, beams in ((before, _LEG_BEAMS), (changed, _HOLE_BEAMS))
        )


def _is_before(one: Metres, other: Metres, noise_m: NDArray[np.floating]) -> NDArray[np.bool_]:
    return np.asarray(one + _LEAST_STEP_M + np.interp(one, _RANGES_M, noise_m) < other)


def _noise(old: Metres, new: Metres) -> NDArray[np.floating]:
    """At each of the ranges. It is measured on the pair itself, since cameras differ tenfold."""
    gaps = np.abs(old - new)[::2, ::2]
    ranges, gaps = old[::2, ::2][np.isfinite(gaps)], gaps[np.isfinite(gaps)]
    bins = np.digitize(ranges, np.sqrt(_RANGES_M[1:] * _RANGES_M[:-1]))
    if not (filled := np.unique(bins)).size:
        return np.zeros_like(_RANGES_M)
    medians = np.interp(_RANGES_M, _RANGES_M[filled], [np.median(gaps[bins == k]) for k in filled])
    return np.asarray(np.minimum(_NOISE_MARGIN * medians, _MOST_NOISE_PER_M * _RANGES_M**2))


def _solid(changed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """With no speckles."""
    return reduce(np.logical_and, _shifts(changed, 2))


def _patches(changed: NDArray[np.bool_], pixel_m: Metres) -> NDArray[np.float32]:
    """The changed area in each window, as a multiple of the least that counts."""
    needed = np.clip(_LEAST_AREA_M2 / pixel_m**2, *_AREA_PIXELS)
    return _sums(np.where(changed, 1 / needed, 0))


def _has_strip(changed: NDArray[np.bool_], pixel_m: Metres) -> bool:
    rows = np.arange(len(changed))[:, None]
    lengths = rows - np.maximum.accumulate(np.where(changed, -1, rows))
    return bool((lengths >= np.clip(_LEAST_STRIP_M / pixel_m, *_STRIP_PIXELS)).any())


def _shifts(image: NDArray[Any], side: int) -> Iterator[NDArray[Any]]:
    """One view for each pixel of a square window."""
    rows, columns = (size - side + 1 for size in image.shape)
    return (image[r : r + rows, c : c + columns] for r, c in product(range(side), repeat=2))


def _sums(image: NDArray[Any]) -> NDArray[Any]:
    """Over overlapping windows of four tiles, so that a tile's border splits no patch."""
    for axis in (0, 1):
        image = np.add.reduceat(image, range(0, image.shape[axis], _TILE), axis, np.float32)
    return np.asarray(sum(_shifts(np.pad(image, 1), 2)))

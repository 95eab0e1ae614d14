"""The place of each free cell of a map, from scans cast there."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from passerby.errors import PasserbyError
from passerby.places.kernels.rays import cast, measure_clearance
from passerby.places.labeller import PlaceLabeller
from passerby.places.settings import BEAMS
from passerby.recordings.maps import PLACES, Map

Cells = NDArray[np.intp]  # a row and a column each

_COARSEST_M, _FINEST_M = 0.25, 0.04  # between scans; a doorway is 0.7 m deep
_VOTE_M = 0.25  # to each side of a cell
_BATCH = 128  # scans, which stay in the processor's cache


class MapScanner:
    """An ideal 360° scanner. Unknown cells stop a beam, as occupied ones do."""

    def __init__(self, grid: Map, max_range_m: float) -> None:
        self._cell_m, self._reach = grid.resolution_m, max_range_m / grid.resolution_m
        self._clearance = np.pad(grid.free * np.uint8(255), 1)
        measure_clearance(self._clearance)

    def __call__(self, cells: Cells) -> NDArray[np.float32]:
        ranges = np.empty((len(cells), BEAMS), np.float32)
        cast(self._clearance, np.ascontiguousarray(cells + 1, np.intc), self._reach, ranges)
        ranges *= self._cell_m
        return ranges


def label_map(grid: Map, labeller: PlaceLabeller) -> NDArray[np.uint8]:
    """Indices as in `places.png`. Each free cell takes the place that most scans near it give."""
    return _by_vote(scan_map(grid, labeller), _VOTE_M / grid.resolution_m)


def scan_map(grid: Map, labeller: PlaceLabeller) -> NDArray[np.uint8]:
    """What each cell's own scan says. Scans are cast on a coarse lattice, which is made finer only
    where its neighbours disagree."""
    if unknown := sorted(set(labeller.names) - set(PLACES)):
        raise PasserbyError(
            f"the model knows {unknown[0]}, which a map has no index for. "
            f"Give a model of {', '.join(PLACES)}."
        )
    scan = MapScanner(grid, labeller.settings.max_range_m)
    indices = np.array([PLACES.index(name) + 1 for name in labeller.names], np.uint8)
    stride = 2 ** max(0, math.floor(math.log2(_COARSEST_M / grid.resolution_m)))
    places = np.zeros(grid.free[::stride, ::stride].shape, np.uint8)
    while True:
        open_cells = np.argwhere(grid.free[::stride, ::stride] & (places == 0))
        for first in range(0, len(open_cells), _BATCH):
            cells = open_cells[first : first + _BATCH]
            places[*cells.T] = indices[labeller.chances(scan(cells * stride)).argmax(axis=1)]
        if stride == 1:
            return places
        stride //= 2
        exact = stride * grid.resolution_m >= _FINEST_M
        places = _halved(places, grid.free[::stride, ::stride], exact)


def _by_vote(said: NDArray[np.uint8], radius: float) -> NDArray[np.uint8]:
    places, most = said.copy(), np.zeros_like(said)
    for index in range(1, len(PLACES) + 1):
        voters = Image.fromarray((said == index) * np.uint8(255))
        votes = np.asarray(voters.filter(ImageFilter.BoxBlur(radius)))
        places[(votes > most) & (said > 0)] = index
        np.maximum(most, votes, out=most)
    return places


def _halved(coarse: NDArray[np.uint8], free: NDArray[np.bool_], exact: bool) -> NDArray[np.uint8]:
    """Each cell takes the place of the coarse ones next to it. If they disagree, it takes none."""
    rows, columns = free.shape
    spread = np.pad(coarse, (0, 1)).repeat(2, axis=0).repeat(2, axis=1)
    corners = [spread[y : y + rows, x : x + columns] for y in (0, 1) for x in (0, 1)]
    places: NDArray[np.uint8] = np.maximum.reduce(corners) * free
    for corner in corners if exact else ():
        places *= (corner == 0) | (corner == places)
    return places

"""Candidates: clusters of voxels that might each be a person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from passerby.depth.kernels.clusters import QuickShift
from passerby.depth.kernels.voxels import VoxelGrid
from passerby.depth.settings import CandidateSettings
from passerby.depth.view import View
from passerby.sensors.camera import Camera

_BLIND_BELOW = 0.01  # the share of pixels with a reading


@dataclass(frozen=True)
class Voxels:
    points: NDArray[np.float32]
    cells: NDArray[np.int32]
    seen: float

    @property
    def blind(self) -> bool:
        return self.seen < _BLIND_BELOW


@dataclass(frozen=True)
class Candidates:
    """Cluster k is `points[spans[k, 0]:spans[k, 1]]`, and is densest at `peaks[k]`."""

    points: NDArray[np.float32]
    spans: NDArray[np.int32]
    peaks: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.peaks)

    def __getitem__(self, rows: NDArray[np.intp]) -> "Candidates":
        return Candidates(self.points, self.spans[rows], self.peaks[rows])

    def clusters(self) -> list[NDArray[np.float32]]:
        return [self.points[start:end] for start, end in self.spans.tolist()]


class CandidateFinder:
    """Holds the grids between frames, so it serves one thread at a time."""

    def __init__(self, camera: Camera, settings: CandidateSettings) -> None:
        self._grid = VoxelGrid(camera, settings)
        self._quick_shift = QuickShift(settings)

    def voxelize(self, view: View) -> Voxels:
        return Voxels(*self._grid(view.depth, view.unit_m, view.rotation, view.height_m))

    def segment(self, voxels: Voxels) -> Candidates:
        return Candidates(*self._quick_shift(voxels.points, voxels.cells))

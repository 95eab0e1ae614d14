"""SHOT, VFH and IRON, each in layers as FPFH is."""

import numpy as np
from numpy.typing import NDArray

from passerby.alternatives.kernels import iron, shot, vfh
from passerby.depth.descriptor import Layered
from passerby.depth.kernels.layers import assign_layers
from passerby.depth.kernels.neighbours import Neighbours
from passerby.depth.settings import DescriptorSettings
from passerby.depth.view import View

_CELL_KEY = np.array([1, 2**16, 2**32], np.float64)  # no cluster is 2¹⁶ cells across


class LayeredShot(Layered):
    bins = shot.BINS

    def histograms(
        self, view: View, points: NDArray[np.float32], layer_of: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        normals = self.normals(view, points)
        return shot.mean_shot(points, normals, self.neighbours, layer_of, self.settings.layers)


class LayeredVfh(Layered):
    bins = vfh.BINS

    def histograms(
        self, view: View, points: NDArray[np.float32], layer_of: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        normals = self.normals(view, points)
        return vfh.layer_vfh(points, normals, layer_of, self.settings.layers, view.height_m)


class LayeredIron(Layered):
    bins = iron.BINS

    def __init__(self, settings: DescriptorSettings) -> None:
        super().__init__(settings)
        assert settings.iron is not None
        self._cells = settings.iron
        self.neighbours = Neighbours(settings.iron.radius_m)

    def histograms(
        self, view: View, points: NDArray[np.float32], layer_of: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        cells, layers = self._cells, self.settings.layers
        keys = np.floor(points / cells.cell_m) @ _CELL_KEY
        cell_of = np.unique(keys, return_inverse=True)[1].astype(np.int32)
        means, normals = iron.flat_cells(
            points, cell_of, cells.min_points, cells.max_roundness, cells.min_breadth
        )
        self.neighbours.find(means)
        # The layers reach to the cluster's top, which is above its highest cell's mean.
        cell_layers = assign_layers(np.vstack([means, points]), layers)[: len(means)]
        return iron.mean_iron(means, normals, self.neighbours, cell_layers, layers)

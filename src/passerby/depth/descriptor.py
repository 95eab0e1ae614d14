"""The vector that describes a candidate to the classifier."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from passerby.depth.kernels.fpfh import BINS, mean_fpfh
from passerby.depth.kernels.layers import assign_layers
from passerby.depth.kernels.neighbours import Neighbours
from passerby.depth.kernels.normals import estimate_normals
from passerby.depth.settings import DescriptorSettings


class LayeredFpfh:
    def __init__(self, settings: DescriptorSettings) -> None:
        self._settings = settings
        self._neighbours = Neighbours(settings.feature_radius_m)

    def __call__(
        self, clusters: Sequence[NDArray[np.float32]], camera_height_m: float
    ) -> NDArray[np.float32]:
        layers, neighbours = self._settings.layers, self._neighbours
        histograms = np.empty((len(clusters), layers, BINS), np.float32)
        for row, points in enumerate(clusters):
            neighbours.find(points)
            normals = estimate_normals(
                points, neighbours, self._settings.normal_radius_m, camera_height_m
            )
            layer_of = assign_layers(points, layers)
            histograms[row] = mean_fpfh(points, normals, neighbours, layer_of, layers)
        # Between roots, the SVM's Euclidean distance is Hellinger's, which suits histograms.
        return np.sqrt(histograms.reshape(len(clusters), layers * BINS))

"""The vector that describes a candidate to the classifier."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import Candidates
from passerby.depth.kernels.fpfh import BINS, mean_fpfh
from passerby.depth.kernels.layers import EXTENTS, assign_layers, layer_extents
from passerby.depth.kernels.neighbours import Neighbours
from passerby.depth.kernels.normals import estimate_normals
from passerby.depth.settings import DescriptorSettings
from passerby.depth.view import View
from passerby.sensors.camera import Camera

# Gives a row for each candidate, always of the same length.
Descriptor = Callable[[View, Candidates], NDArray[np.float32]]


def make_descriptor(camera: Camera, settings: DescriptorSettings) -> Descriptor:
    return LayeredFpfh(settings)


class LayeredFpfh:
    def __init__(self, settings: DescriptorSettings) -> None:
        self._settings = settings
        self._neighbours = Neighbours(settings.feature_radius_m)

    def __call__(self, view: View, candidates: Candidates) -> NDArray[np.float32]:
        settings, neighbours, layers = self._settings, self._neighbours, self._settings.layers
        width = BINS + EXTENTS * settings.extents
        rows = np.empty((len(candidates), layers, width), np.float32)
        for row, points in zip(rows, candidates.clusters(), strict=True):
            neighbours.find(points)
            normals = estimate_normals(points, neighbours, settings.normal_radius_m, view.height_m)
            layer_of = assign_layers(points, layers)
            # Between roots, the SVM's Euclidean distance is Hellinger's, which suits histograms.
            row[:, :BINS] = np.sqrt(mean_fpfh(points, normals, neighbours, layer_of, layers))
            if settings.extents:
                row[:, BINS:] = layer_extents(points, layer_of, layers)
        return rows.reshape(len(candidates), layers * width)

"""The vector that describes a candidate to the classifier."""

from abc import ABC, abstractmethod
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
    if settings.kind == "fpfh":
        return LayeredFpfh(settings)
    from passerby.alternatives.choice import make_alternative  # only the study's models need it

    return make_alternative(camera, settings)


class Layered(ABC):
    """A histogram of `bins` bins for each layer of a cluster, and perhaps the layer's extents."""

    bins: int

    def __init__(self, settings: DescriptorSettings) -> None:
        self.settings = settings
        self.neighbours = Neighbours(settings.feature_radius_m)

    def __call__(self, view: View, candidates: Candidates) -> NDArray[np.float32]:
        layers, extents = self.settings.layers, self.settings.extents
        width = self.bins + EXTENTS * extents
        rows = np.empty((len(candidates), layers, width), np.float32)
        for row, points in zip(rows, candidates.clusters(), strict=True):
            layer_of = assign_layers(points, layers)
            # Between roots, the SVM's Euclidean distance is Hellinger's, which suits histograms.
            row[:, : self.bins] = np.sqrt(self.histograms(view, points, layer_of))
            if extents:
                row[:, self.bins :] = layer_extents(points, layer_of, layers)
        return rows.reshape(len(candidates), layers * width)

    def normals(self, view: View, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """Leaves the points' pairs in `neighbours`."""
        self.neighbours.find(points)
        radius_m = self.settings.normal_radius_m
        return estimate_normals(points, self.neighbours, radius_m, view.height_m)

    @abstractmethod
    def histograms(
        self, view: View, points: NDArray[np.float32], layer_of: NDArray[np.int32]
    ) -> NDArray[np.float32]: ...


class LayeredFpfh(Layered):
    bins = BINS

    def histograms(
        self, view: View, points: NDArray[np.float32], layer_of: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        normals = self.normals(view, points)
        return mean_fpfh(points, normals, self.neighbours, layer_of, self.settings.layers)

"""The depth patches that the upper-body template (Jafari et al. 2014) is held against."""

import numpy as np
from numpy.typing import NDArray

from passerby.alternatives.kernels.skyline import skyline_peaks
from passerby.depth.candidates import Candidates
from passerby.depth.kernels.patches import CENTRE, NEAREST, STEP_M, PatchSampler
from passerby.depth.settings import TemplateSettings
from passerby.depth.view import View
from passerby.sensors.camera import Camera


class UpperBodyPatches:
    """A candidate's row is a patch under each of `tries` peaks of its upper outline. A cell holds
    the metres behind the peak, within `depth_m`. What the camera cannot read is background."""

    def __init__(self, camera: Camera, settings: TemplateSettings) -> None:
        self._settings = settings
        self._sample = PatchSampler(camera, settings.rows, settings.columns, settings.cell_m)
        self._metres = (np.arange(256, dtype=np.float32) - CENTRE) * STEP_M
        self._metres[:NEAREST] = np.inf
        self._metres = self._metres.clip(-settings.depth_m, settings.depth_m)

    def __call__(self, view: View, candidates: Candidates) -> NDArray[np.float32]:
        settings = self._settings
        peaks = np.empty((len(candidates), settings.tries, 3), np.float32)
        for row, points in zip(peaks, candidates.clusters(), strict=True):
            row[:] = skyline_peaks(points, settings.separation_m, settings.tries)
        anchors = peaks.reshape(-1, 3)
        anchors[:, 2] += settings.headroom_m
        codes = self._sample(view.depth, view.unit_m, view.rotation, view.height_m, anchors)
        width = settings.tries * settings.rows * settings.columns
        return self._metres[codes].reshape(len(candidates), width)

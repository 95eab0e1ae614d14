"""The cascade's first step: a small net glances at a depth patch of every candidate."""

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import Candidates
from passerby.depth.kernels.patches import PatchSampler
from passerby.depth.settings import ScreenSettings
from passerby.depth.view import View
from passerby.sensors.camera import Camera

# The columns of a glance: the log-odds of a person; where they are from the peak, along and
# across the line of sight; their height. Evidence for the SVM follows.
LOG_ODDS, ALONG, ACROSS, HEIGHT = range(4)


class PatchCutter:
    """Patches that stand on the floor at the candidates' peaks."""

    def __init__(self, camera: Camera, settings: ScreenSettings) -> None:
        self._sample = PatchSampler(camera, settings.rows, settings.columns, settings.cell_m)
        self._top_m = settings.rows * settings.cell_m

    def __call__(self, view: View, candidates: Candidates) -> NDArray[np.uint8]:
        anchors = np.full((len(candidates), 3), self._top_m, np.float32)
        anchors[:, :2] = candidates.peaks
        return self._sample(view.depth, view.unit_m, view.rotation, view.height_m, anchors)


def survivors(glances: NDArray[np.float32], settings: ScreenSettings) -> NDArray[np.intp]:
    return np.flatnonzero(glances[:, LOG_ODDS] >= settings.min_log_odds)


def sight_lines(peaks: NDArray[np.float32]) -> NDArray[np.complex128]:
    """Unit vectors from under the camera, as x + iy: multiplying by one turns an offset along
    and across the line of sight into the floor frame."""
    return np.exp(1j * np.arctan2(peaks[:, 1], peaks[:, 0], dtype=np.float64))

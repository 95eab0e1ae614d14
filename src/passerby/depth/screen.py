"""The cascade's first step: a small net glances at a depth patch of every candidate."""

from collections.abc import Callable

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


def screen_patches(
    net: Callable[[NDArray[np.uint8]], NDArray[np.float32]],
    patches: NDArray[np.uint8],
    settings: ScreenSettings,
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The survivors' rows and glances. A survivor gets a second look, in a mirror: the net errs
    differently there, so the mean of the two is nearer the truth."""
    first = net(patches)
    kept = np.flatnonzero(first[:, LOG_ODDS] >= settings.min_log_odds)
    mirrored = net(np.ascontiguousarray(patches[kept, :, ::-1]))
    mirrored[:, ACROSS] *= -1
    return kept, (first[kept] + mirrored) / 2


def sight_lines(peaks: NDArray[np.float32]) -> NDArray[np.complex128]:
    """Unit vectors from under the camera, as x + iy: multiplying by one turns an offset along
    and across the line of sight into the floor frame."""
    return np.exp(1j * np.arctan2(peaks[:, 1], peaks[:, 0], dtype=np.float64))

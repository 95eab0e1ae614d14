"""The two branches of a depth model's graph."""

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import Candidates
from passerby.depth.screen import HEIGHT, PatchCutter, screen_patches
from passerby.depth.settings import ScreenSettings
from passerby.depth.view import View
from passerby.model import Model
from passerby.sensors.camera import Camera

_GLANCE_WIDTHS = range(HEIGHT + 1, 2**16)


class Cascade:
    """A model with no screen passes every candidate to its classifier, with no glance."""

    def __init__(self, camera: Camera, model: Model, settings: ScreenSettings | None) -> None:
        self._model, self._settings = model, settings
        self._cut = PatchCutter(camera, settings) if settings else None

    def screen(
        self, view: View, candidates: Candidates
    ) -> tuple[Candidates, NDArray[np.float32] | None]:
        if self._settings is None or self._cut is None:
            return candidates, None
        kept, glances = screen_patches(self._net, self._cut(view, candidates), self._settings)
        return candidates[kept], glances

    def _net(self, patches: NDArray[np.uint8]) -> NDArray[np.float32]:
        return self._model.run("glances", _GLANCE_WIDTHS, patches=patches)

    def classify(
        self, descriptors: NDArray[np.float32], glances: NDArray[np.float32] | None
    ) -> NDArray[np.float32]:
        return self._model.run("probabilities", features=join_evidence(descriptors, glances))


def join_evidence(
    descriptors: NDArray[np.float32], glances: NDArray[np.float32] | None
) -> NDArray[np.float32]:
    return descriptors if glances is None else np.hstack([glances, descriptors])

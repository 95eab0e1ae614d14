"""People in one depth image."""

from collections.abc import Callable
from functools import cached_property
from os import PathLike
from threading import RLock

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passerby.depth.candidates import CandidateFinder
from passerby.depth.cascade import Cascade
from passerby.depth.descriptor import make_descriptor
from passerby.depth.people import PeopleSelector
from passerby.depth.settings import DepthSettings
from passerby.depth.view import View, Viewer
from passerby.errors import PasserbyError
from passerby.model import Model, load_model
from passerby.people import People
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.floor import NO_FLOOR, FloorFollower
from passerby.sensors.floor_planes import Sketcher, mount_of

_WITNESS_SCORE = 0.9
_WITNESS_HEIGHTS_M = 1.35, 2.1  # someone seated behind a table rises less above its top


class Detector:
    """Finds people in one camera's frames. Calls from several threads take turns.

    `model` is an ONNX file from the pipeline; by default the bundled one. `min_score` replaces
    the model's own threshold. If the camera has no mount, the floor is fitted and followed, and
    `mount` is the last frame's.
    """

    def __init__(
        self,
        camera: Camera,
        model: str | PathLike[str] | Model | None = None,
        min_score: float | None = None,
    ) -> None:
        self._model = load_model("depth", model)
        self._camera, self.mount = camera, camera.mount
        self.min_score = self._model.threshold(min_score)
        settings = self._model.settings(DepthSettings)
        self._view = Viewer(camera)
        self._finder = CandidateFinder(camera, settings.candidates)
        self._cascade = Cascade(camera, self._model, settings.screen)
        self._describe = make_descriptor(camera, settings.descriptor)
        self._select = PeopleSelector(self._model.metadata.classes, settings.people)
        self._floor = FloorFollower()
        self._turn = RLock()

    def __call__(
        self,
        depth: ArrayLike,
        lap: Callable[[str], None] = lambda _: None,
        *,
        mount: Mount | None = None,
    ) -> People:
        """`depth` is uint16 in the camera's unit, or float metres. `lap` is told as steps end.
        `mount` is for this frame alone."""
        with self._turn:
            image, unit_m = self._view.checked(depth)
            mount = mount or self._camera.mount or self._fit(image, unit_m)
            if mount is None:
                return People(blind=True)
            self.mount = mount
            return self._detect(self._view.mounted(image, unit_m, mount), self.min_score, lap)

    def _detect(self, view: View, min_score: float, lap: Callable[[str], None]) -> People:
        voxels = self._finder.voxelize(view)
        lap("voxels")
        candidates = self._finder.segment(voxels)
        lap("candidates")
        candidates, glances = self._cascade.screen(view, candidates)
        lap("screen")
        descriptors = self._describe(view, candidates)
        lap("descriptors")
        probabilities = self._cascade.classify(descriptors, glances)
        lap("classifier")
        people = self._select(candidates, glances, probabilities, min_score)
        people.blind = voxels.blind
        lap("people")
        return people

    def sees_someone_standing(self, image: NDArray[np.uint16], unit_m: float, mount: Mount) -> bool:
        """Nobody stands on a wall, or is five times life size: so this vouches for both."""
        with self._turn:
            view = self._view.mounted(self._view.checked(image)[0], unit_m, mount)
            people = self._detect(view, _WITNESS_SCORE, lambda _: None)
        shortest, tallest = _WITNESS_HEIGHTS_M
        return any(p.posture == "standing" and shortest < p.height < tallest for p in people)

    def _fit(self, image: NDArray[np.uint16], unit_m: float) -> Mount | None:
        """None if the frame is blind."""
        if (sketch := self._sketch(image, unit_m)).blind:
            return None
        plane = self._floor(
            sketch, lambda plane: self.sees_someone_standing(image, unit_m, mount_of(plane))
        )
        if plane is None:
            raise PasserbyError(f"{NO_FLOOR} Give the camera a mount, and check its depth unit.")
        return mount_of(plane)

    @cached_property
    def _sketch(self) -> Sketcher:
        return Sketcher(self._camera)

"""People in one depth image."""

from collections.abc import Callable
from os import PathLike
from threading import Lock

from numpy.typing import ArrayLike

from passerby.depth.candidates import CandidateFinder
from passerby.depth.cascade import Cascade
from passerby.depth.descriptor import make_descriptor
from passerby.depth.people import People, PeopleSelector
from passerby.depth.settings import DepthSettings
from passerby.depth.view import Viewer
from passerby.errors import PasserbyError
from passerby.model import BUNDLED, Model
from passerby.sensors.camera import Camera
from passerby.settings import parse


class Detector:
    """Finds people in one camera's frames. Calls from several threads take turns.

    `model` is an ONNX file from the pipeline; by default the bundled one. `min_score` replaces
    the model's own threshold.
    """

    def __init__(
        self,
        camera: Camera,
        model: str | PathLike[str] | None = None,
        min_score: float | None = None,
    ) -> None:
        if min_score is not None and not 0 <= min_score <= 1:
            raise PasserbyError(f"the minimum score is {min_score}. Give one from 0 to 1.")
        self._model = Model(BUNDLED / "depth.onnx" if model is None else model, "depth")
        self.min_score = self._model.metadata.threshold if min_score is None else min_score
        settings = parse(self._model.metadata.settings, DepthSettings, str(self._model.path))
        self._view = Viewer(camera)
        self._finder = CandidateFinder(camera, settings.candidates)
        self._cascade = Cascade(camera, self._model, settings.screen)
        self._describe = make_descriptor(camera, settings.descriptor)
        self._select = PeopleSelector(self._model.metadata.classes, settings.people)
        self._turn = Lock()

    def __call__(self, depth: ArrayLike, lap: Callable[[str], None] = lambda _: None) -> People:
        """`depth` is uint16 in the camera's unit, or float metres. `lap` is told as steps end."""
        with self._turn:
            view = self._view(depth)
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
            people = self._select(candidates, glances, probabilities, self.min_score)
            people.blind = voxels.blind
            lap("people")
            return people

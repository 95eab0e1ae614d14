"""What is kept for as long as a stream's camera stays the same."""

from functools import cached_property, partial

import numpy as np

from passerby.depth.detector import Detector
from passerby.model import Model
from passerby.perception.intrinsics import check_centre
from passerby.perception.mounting import Mounting, Verdict
from passerby.perception.problems import BLIND, Problem
from passerby.perception.scale import check_unit, is_life_size
from passerby.sensors.camera import Camera
from passerby.sensors.floor_planes import Plane, Sketcher, mount_of
from passerby.sensors.readings import Frame


class Rig:
    """A `virtual` camera is a cloud's. `mounting` may be that of the camera before."""

    def __init__(
        self, camera: Camera, model: Model | None, mounting: Mounting, virtual: bool
    ) -> None:
        self.camera, self.mounting = camera, mounting
        self._model, self._virtual = model, virtual
        self._sketch = Sketcher(camera)
        self._wrong_unit: Problem | None = None

    @cached_property
    def detector(self) -> Detector:
        return Detector(self.camera, self._model)

    def examine(self, frame: Frame) -> Verdict:
        """Of several problems, the one that may cause the others."""
        depth, unit_m = np.require(frame.depth, np.uint16, ["C", "A"]), self.camera.depth_unit_m

        def witness(unit_m: float, plane: Plane) -> bool:
            return self.detector.sees_someone_standing(depth, unit_m, mount_of(plane))

        if (sketch := self._sketch(depth, unit_m)).blind:
            return None, None, BLIND
        follower = self.mounting.follower
        if self._wrong_unit:
            follower.review_next()
        mount, source, problem = self.mounting(sketch, frame.placement, partial(witness, unit_m))
        if follower.reviewed:
            floor, claim = None if follower.refuted else follower.floor, self.mounting.claim
            if is_life_size(floor, claim):
                self._wrong_unit = None
            elif (found := check_unit(sketch, unit_m, floor, claim, witness)) or follower.settled:
                self._wrong_unit = found  # a view that tells nothing leaves it as it was
        centre = None if self._virtual else check_centre(self.camera, self.mounting.confirmed)
        problems = [p for p in (self._wrong_unit, centre, problem) if p]
        return mount, source, max(problems, key=lambda p: p.fatal, default=None)

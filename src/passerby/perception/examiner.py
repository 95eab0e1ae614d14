"""Whether readings are fit for detection, and how their camera is mounted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from passerby.depth.detector import Detector
from passerby.errors import PasserbyError
from passerby.model import Model
from passerby.perception import problems
from passerby.perception.arrays import as_grid, in_steps
from passerby.perception.intrinsics import check_size
from passerby.perception.mounting import Mounting, MountSource
from passerby.perception.problems import Problem
from passerby.perception.pulse import Pulse
from passerby.perception.rig import Rig
from passerby.ros.frames import is_world
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.pose import Pose
from passerby.sensors.projection import CloudProjector
from passerby.sensors.readings import Cloud, Frame

# Looking ahead takes the first frames, and then only some, since neighbours show the same.
_FIRST, _THEN_EVERY, _AT_MOST = 8, 10, 900


@dataclass(frozen=True)
class Findings:
    """`frame.camera` is the camera that was used. `mount` is this frame's."""

    frame: Frame
    mount: Mount | None
    mount_source: MountSource | None
    problems: tuple[Problem, ...]

    @property
    def fit(self) -> bool:
        """Whether people can be looked for."""
        return not any(problem.fatal or problem == problems.BLIND for problem in self.problems)


class Examiner:
    """Serves one stream. `camera` replaces the frames' own, and `mount` any other.

    People standing on a plane show that it is the floor. `model` finds them; by default the
    bundled one, which is loaded only if the floor is in doubt.
    """

    def __init__(
        self, camera: Camera | None = None, mount: Mount | None = None, model: Model | None = None
    ) -> None:
        self._camera, self._mount, self._model = camera, mount, model
        self._project = CloudProjector()
        self._pulse = Pulse()
        self._rig: Rig | None = None

    @property
    def detector(self) -> Detector:
        """For the camera of the last frame that was fit."""
        assert self._rig is not None
        return self._rig.detector

    def prime(self, readings: Iterable[Frame | Cloud]) -> None:
        """Look ahead in a recording until the floor is sure, so that its first frames are judged
        with what later ones show."""
        for index, reading in enumerate(islice(readings, _AT_MOST)):
            if index >= _FIRST and index % _THEN_EVERY:
                continue
            if self._rig:
                self._rig.mounting.follower.review_next()
            codes = {problem.code for problem in self(reading).problems if problem.fatal}
            if codes - {"no_floor", "frozen"} and index >= _FIRST:
                break
            if self._rig and self._rig.mounting.follower.settled:
                break
        self._pulse = Pulse()

    def __call__(self, reading: Frame | Cloud) -> Findings:
        found = self._examine(reading)
        if isinstance(reading, Cloud) and self._is_unplaced(reading):
            return replace(found, problems=(*found.problems, problems.ROBOT_UNKNOWN))
        return found

    def _is_unplaced(self, cloud: Cloud) -> bool:
        """A grid tells where its camera stood, in whatever frame it is."""
        at = cloud.placement
        return is_world(at.frame_id) and at.to_base is None and not self._project.on_grid

    def _examine(self, reading: Frame | Cloud) -> Findings:
        try:
            frame = self._frame(reading)
        except PasserbyError as error:
            nothing = Frame(reading.number, reading.stamp, np.zeros((1, 1), np.uint16))
            self._pulse.count_unread()
            code = "bad_cloud" if isinstance(reading, Cloud) else "bad_array"
            return Findings(nothing, None, None, (Problem(code, str(error), True),))
        pulse = self._pulse(frame.depth)
        if frame.camera is None:
            return Findings(frame, None, None, _some(problems.NO_INTRINSICS, pulse))
        stated = self._mount or frame.camera.mount
        source: MountSource | None = "stated" if stated else None
        if pulse == problems.BLIND:
            return Findings(frame, stated, source, (pulse,))
        if misfit := check_size(frame.camera, frame.depth.shape):
            return Findings(frame, stated, source, _some(misfit, pulse))
        camera = replace(frame.camera, mount=stated)
        if self._rig is None or self._rig.camera != camera:
            self._rig = Rig(camera, self._model, self._mounting(camera), isinstance(reading, Cloud))
        mount, source, problem = self._rig.examine(frame)
        return Findings(frame, mount, source, _some(problem, pulse))

    def conclude(self) -> tuple[Problem, ...]:
        """The problems of the stream as a whole, once it has ended."""
        return _some(self._pulse.conclude())

    def _mounting(self, camera: Camera) -> Mounting:
        """A camera that restarts at another resolution has not moved."""
        old = self._rig
        if old and (old.camera.mount, old.camera.depth_unit_m) == (
            camera.mount,
            camera.depth_unit_m,
        ):
            old.mounting.follower.review_next()
            return old.mounting
        return Mounting(camera.mount)

    def _frame(self, reading: Frame | Cloud) -> Frame:
        if isinstance(reading, Frame):
            frame = in_steps(reading)
            frame = frame.seen_by(self._camera) if self._camera else frame
        else:
            frame = self._project(as_grid(reading))
            if self._camera and frame.camera:
                frame = replace(frame, camera=replace(frame.camera, mount=self._camera.mount))
        if frame.odometry is None and frame.placement.to_odometry is not None:
            return replace(frame, odometry=Pose.under(frame.placement.to_odometry))
        return frame


def _some(*found: Problem | None) -> tuple[Problem, ...]:
    return tuple(problem for problem in found if problem)

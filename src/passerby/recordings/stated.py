"""What the user says of an input, laid over what the input says of itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from passerby.errors import PasserbyError, accessing
from passerby.sensors.camera import Camera
from passerby.sensors.readings import Cloud, Frame, Kind, Reading, Source
from passerby.sensors.units import MILLIMETRE, to_millimetres


def refuse_options(cause: str, **options: object) -> None:
    """Those that were given, by their names on the command line."""
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value]:
        raise PasserbyError(f"{cause}. Leave out {' and '.join(given)}.")


def refuse_on_scans(source: Source, **camera_options: object) -> None:
    if source.kind == "scan":
        refuse_options(f"{source.path}: holds laser scans", **camera_options)


@dataclass(frozen=True)
class Restated:
    """`step_m` is the unit of 16-bit depth, and `float_unit_m` that of floats."""

    source: Source
    camera: Camera | None
    step_m: float | None
    float_unit_m: float | None
    mirrored: bool

    def __post_init__(self) -> None:
        refuse_on_scans(self.source, camera=self.camera, depth_unit=self.float_unit_m)
        if self.kind != "depth":
            refuse_options(f"{self.path}: not depth images", mirrored=self.mirrored)

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def kind(self) -> Kind:
        return self.source.kind

    @property
    def topic(self) -> str | None:
        return self.source.topic

    @property
    def notes(self) -> Sequence[str]:
        return self.source.notes

    def __len__(self) -> int:
        return len(self.source)

    def __iter__(self) -> Iterator[Reading]:
        for reading in self._readings():
            if isinstance(reading, Frame):
                frame = self._in_unit(self._with_camera(reading))
                yield _flipped(frame) if self.mirrored else frame
            elif isinstance(reading, Cloud) and self.float_unit_m:
                yield replace(reading, points=reading.points * np.float32(self.float_unit_m))
            else:
                yield reading

    def _readings(self) -> Iterator[Reading]:
        with accessing(self.path):
            yield from self.source

    def _with_camera(self, frame: Frame) -> Frame:
        if self.camera is None:
            return frame
        # A preset's unit is only for images that come with none.
        unit_m = MILLIMETRE if frame.camera else self.camera.depth_unit_m
        return frame.seen_by(replace(self.camera, depth_unit_m=unit_m))

    def _in_unit(self, frame: Frame) -> Frame:
        # A frame with no readings passes for metres, whatever the others hold.
        if frame.metric and self.topic and self.float_unit_m not in (None, 1) and frame.depth.any():
            raise PasserbyError(
                f"{self.path}: {self.topic} holds floats, in metres. Leave out --depth-unit."
            )
        if self.step_m is None or frame.metric:
            return frame
        if frame.camera:
            return replace(frame, camera=replace(frame.camera, depth_unit_m=self.step_m))
        steps = np.where(frame.depth == 65535, np.float32(0), frame.depth)
        return replace(frame, depth=to_millimetres(steps, self.step_m), metric=True)


def _flipped(frame: Frame) -> Frame:
    """The intrinsics are those of the image as it was stored, so they turn with it."""
    camera = frame.camera
    if camera:
        lens = tuple(-value if k == 3 else value for k, value in enumerate(camera.distortion))
        camera = replace(camera, cx=max(camera.width - 1 - camera.cx, 0), distortion=lens)
    return replace(frame, depth=np.ascontiguousarray(frame.depth[:, ::-1]), camera=camera)

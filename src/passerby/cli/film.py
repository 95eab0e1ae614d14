"""`passerby detect --picture`."""

import math
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from passerby.errors import PasserbyError
from passerby.perception import Percept
from passerby.pictures.depth import Painter
from passerby.pictures.saving import MAX_ANIMATION_FRAMES, check_picture_path, save_pictures
from passerby.pictures.scans import ScanPainter
from passerby.recordings.opening import holds_frames
from passerby.sensors.camera import Mount
from passerby.sensors.readings import Scan, Source


class Film:
    """Pictures of evenly spaced frames, so few that memory does not grow with the input."""

    def __init__(self, path: Path, source: Source) -> None:
        check_picture_path(path)
        if path.exists() and path.samefile(source.path):
            raise PasserbyError(f"{path}: this is the input. Give the picture another name.")
        if holds_frames(source.path, path):
            raise PasserbyError(f"{path}: among the depth images. Put the picture elsewhere.")
        self._path, self._frames = path, 0
        self._every = max(math.ceil(len(source) / MAX_ANIMATION_FRAMES), 1)
        self._pictures: list[Image] = []
        self._paint: Painter | None = None
        self._paint_scan = ScanPainter()

    def add(self, percept: Percept) -> None:
        frame, due = percept.frame, self._frames % self._every == 0
        self._frames += 1
        if not due:
            return
        caption = f"frame {frame.number}"
        if isinstance(frame, Scan):
            self._pictures.append(self._paint_scan(frame, percept.people, caption))
        elif frame.camera and frame.depth.shape == (frame.camera.height, frame.camera.width):
            # A frame with no mount is blind, so there is nothing in it to place.
            camera = replace(frame.camera, mount=percept.mount or Mount(1))
            self._paint = self._paint or Painter(camera)
            self._paint.use(camera)
            self._pictures.append(self._paint(frame.depth, percept.people, caption))

    def save(self) -> int:
        save_pictures(self._path, self._pictures)
        return len(self._pictures)

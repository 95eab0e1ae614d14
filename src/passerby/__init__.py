"""People detection for mobile robots on one CPU core."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from passerby.depth.detector import Detector
    from passerby.errors import PasserbyError
    from passerby.laser.detector import LaserDetector
    from passerby.people import Box, People, Person
    from passerby.perception import Perceiver, Percept, Problem
    from passerby.places.labeller import Place, PlaceLabeller
    from passerby.recordings.opening import open_source
    from passerby.recordings.writer import RecordingWriter
    from passerby.sensors.camera import Camera, Mount
    from passerby.sensors.laser import Laser
    from passerby.sensors.pose import Pose
    from passerby.sensors.presets import find_camera
    from passerby.sensors.readings import Cloud, Frame, Scan
    from passerby.tracking import Track, Tracker, Tracks

__all__ = [
    "Box",
    "Camera",
    "Cloud",
    "Detector",
    "Frame",
    "Laser",
    "LaserDetector",
    "Mount",
    "PasserbyError",
    "People",
    "Perceiver",
    "Percept",
    "Person",
    "Place",
    "PlaceLabeller",
    "Pose",
    "Problem",
    "RecordingWriter",
    "Scan",
    "Track",
    "Tracker",
    "Tracks",
    "find_camera",
    "open_source",
]

_HOMES = {
    "Box": "people",
    "Camera": "sensors.camera",
    "Cloud": "sensors.readings",
    "Detector": "depth.detector",
    "Frame": "sensors.readings",
    "Laser": "sensors.laser",
    "LaserDetector": "laser.detector",
    "Mount": "sensors.camera",
    "PasserbyError": "errors",
    "People": "people",
    "Perceiver": "perception",
    "Percept": "perception",
    "Person": "people",
    "Place": "places.labeller",
    "PlaceLabeller": "places.labeller",
    "Pose": "sensors.pose",
    "Problem": "perception",
    "RecordingWriter": "recordings.writer",
    "Scan": "sensors.readings",
    "Track": "tracking",
    "Tracker": "tracking",
    "Tracks": "tracking",
    "find_camera": "sensors.presets",
    "open_source": "recordings.opening",
}


def __getattr__(name: str) -> object:
    # On first use, so that `passerby --help` does not wait for NumPy and onnxruntime.
    if name not in _HOMES:
        raise AttributeError(f"module 'passerby' has no attribute {name!r}")
    return getattr(import_module(f"passerby.{_HOMES[name]}"), name)

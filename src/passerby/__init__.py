"""People detection for mobile robots on one CPU core."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from passerby.depth.detector import Detector
    from passerby.depth.people import Box, People, Person
    from passerby.errors import PasserbyError
    from passerby.sensors.camera import Camera, Mount

__all__ = ["Box", "Camera", "Detector", "Mount", "PasserbyError", "People", "Person"]

_HOMES = {
    "Box": "depth.people",
    "Camera": "sensors.camera",
    "Detector": "depth.detector",
    "Mount": "sensors.camera",
    "PasserbyError": "errors",
    "People": "depth.people",
    "Person": "depth.people",
}


def __getattr__(name: str) -> object:
    # On first use, so that `passerby --help` does not wait for NumPy and onnxruntime.
    if name not in _HOMES:
        raise AttributeError(f"module 'passerby' has no attribute {name!r}")
    return getattr(import_module(f"passerby.{_HOMES[name]}"), name)

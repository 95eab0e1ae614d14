"""From a descriptor's name to its code."""

from passerby.alternatives.histograms import LayeredIron, LayeredShot, LayeredVfh
from passerby.alternatives.upper_body import UpperBodyPatches
from passerby.depth.descriptor import Descriptor, Layered
from passerby.depth.settings import DescriptorSettings
from passerby.sensors.camera import Camera

_LAYERED: dict[str, type[Layered]] = {"shot": LayeredShot, "vfh": LayeredVfh, "iron": LayeredIron}


def make_alternative(camera: Camera, settings: DescriptorSettings) -> Descriptor:
    if settings.kind in _LAYERED:
        return _LAYERED[settings.kind](settings)
    assert settings.template is not None
    return UpperBodyPatches(camera, settings.template)

"""Fits the cascade's net, and passes samples through it as the robot will."""

from dataclasses import replace

import numpy as np
import onnx
from numpy.typing import NDArray

from passerby.depth.cascade import join_evidence
from passerby.depth.screen import screen_patches
from passerby.depth.settings import ScreenSettings
from passerby.model import open_session
from passerby.training.net.graph import net_graph
from passerby.training.net.learning import fit_net
from passerby.training.parameters import NetSettings
from passerby.training.samples import Samples

_PATCHES_AT_ONCE = 256


def fit_screen(
    samples: Samples,
    importance: NDArray[np.floating],
    screen: ScreenSettings,
    settings: NetSettings,
    random: np.random.Generator,
) -> onnx.ModelProto:
    net = fit_net(samples, importance, screen.cell_m, settings, random)
    return net_graph(net, samples.patches.shape[1:])


def screen_samples(graph: onnx.ModelProto, samples: Samples, screen: ScreenSettings) -> Samples:
    """The survivors, with their glances joined to their features."""
    session = open_session(graph.SerializeToString())

    def net(patches: NDArray[np.uint8]) -> NDArray[np.float32]:
        batches = np.split(patches, range(_PATCHES_AT_ONCE, len(patches), _PATCHES_AT_ONCE))
        return np.vstack([session.run(None, {"patches": batch})[0] for batch in batches])

    kept, glances = screen_patches(net, samples.patches, screen)
    return replace(samples[kept], features=join_evidence(samples.features[kept], glances))

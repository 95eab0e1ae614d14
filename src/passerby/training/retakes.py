"""Fresh patches of the user's candidates, each cut a little to one side.

A net that is shown one patch many times learns its noise by heart. A retake samples other pixels.
"""

import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import CandidateFinder
from passerby.depth.screen import PatchCutter
from passerby.depth.view import Viewer
from passerby.recordings.opening import open_recording
from passerby.training.matching import FanOut
from passerby.training.parameters import Parameters
from passerby.training.samples import Samples, nearest_people


def retake(
    samples: Samples, recordings: list[Path], takes: int, parameters: Parameters, fan_out: FanOut
) -> Samples:
    """`takes` rows for each row of `samples`, which are all those of `recordings`, in order."""
    cut = partial(_cut_again, takes=takes, parameters=parameters)
    patches, nearest = map(np.concatenate, zip(*fan_out(cut, recordings, "retake"), strict=True))
    return replace(samples[np.arange(len(samples)).repeat(takes)], patches=patches, nearest=nearest)


def _cut_again(
    path: Path, takes: int, parameters: Parameters
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    recording, depth = open_recording(path), parameters.chosen.depth
    assert depth.screen
    view_of, cut = Viewer(recording.camera), PatchCutter(recording.camera, depth.screen)
    finder = CandidateFinder(recording.camera, depth.candidates)
    random = np.random.default_rng([parameters.train.seed, zlib.crc32(bytes(path))])
    patches, nearest = [], []
    for frame, labels in recording.labelled():
        view = view_of(frame.depth)
        candidates = finder.segment(finder.voxelize(view))
        peaks = candidates.peaks.repeat(takes, axis=0)
        peaks += parameters.own.retake_shift_m * random.uniform(-1, 1, peaks.shape)
        patches.append(cut(view, replace(candidates, peaks=peaks)))
        nearest.append(nearest_people(peaks, labels))
    return np.concatenate(patches), np.concatenate(nearest)

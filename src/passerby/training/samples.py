"""Labelled candidates, which are what the net and the classifier learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import CandidateFinder
from passerby.depth.descriptor import make_descriptor
from passerby.depth.screen import PatchCutter, sight_lines
from passerby.depth.settings import DepthSettings
from passerby.depth.view import Viewer
from passerby.files import atomically
from passerby.recordings.labels import POSTURES, Label
from passerby.recordings.opening import open_recording
from passerby.training.parameters import FeaturizeSettings
from passerby.training.rows import Rows

CLASSES = ("nobody", *POSTURES)
NOBODY = 0
UNCLEAR = -1
_NOBODY_NEAR = (99.0, 99.0, 0.0, NOBODY)


@dataclass(frozen=True)
class Samples(Rows):
    """`nearest` is the nearest person's offset along and across the line of sight, their height
    and their class. `patches` has no cells if the detector has no screen."""

    features: NDArray[np.float32]
    patches: NDArray[np.uint8]
    nearest: NDArray[np.float32]


@dataclass(frozen=True)
class Coverage:
    frames: int
    candidates: int
    people: int
    covered: int


def featurize(
    path: Path, destination: Path, depth: DepthSettings, settings: FeaturizeSettings
) -> Coverage:
    """Describe a recording's candidates with the robot's own code, and give each its class."""
    recording = open_recording(path)
    view_of = Viewer(recording.camera)
    finder = CandidateFinder(recording.camera, depth.candidates)
    describe = make_descriptor(recording.camera, depth.descriptor)
    cut = PatchCutter(recording.camera, depth.screen) if depth.screen else None
    parts, people = [], 0
    for frame, labels in recording.labelled():
        view = view_of(frame.depth)
        candidates = finder.segment(finder.voxelize(view))
        part = Samples(
            describe(view, candidates),
            assign_classes(candidates.peaks, labels, settings),
            cut(view, candidates) if cut else np.empty((len(candidates), 0, 0), np.uint8),
            nearest_people(candidates.peaks, labels),
        )
        parts.append(part)
        people += sum(not label.ignored for label in labels)
    samples = Samples.join(parts)
    with atomically(destination / f"{path.name}.npz") as partial:
        np.savez(partial, **vars(samples))
    return Coverage(len(parts), len(samples), people, int(np.sum(samples.classes > NOBODY)))


def assign_classes(
    peaks: NDArray[np.float32], labels: Sequence[Label], settings: FeaturizeSettings
) -> NDArray[np.int8]:
    """Each person claims one candidate, nearest pairs first. Other near ones teach nothing."""
    gaps = np.abs(_offsets(peaks, labels))
    classes = np.where((gaps <= settings.nobody_beyond_m).any(axis=1), UNCLEAR, NOBODY)
    while gaps.min(initial=np.inf) <= settings.person_within_m:
        candidate, person = divmod(int(gaps.argmin()), len(labels))
        classes[candidate] = _class_of(labels[person])
        gaps[candidate, :] = gaps[:, person] = np.inf
    return classes.astype(np.int8)


def nearest_people(peaks: NDArray[np.float32], labels: Sequence[Label]) -> NDArray[np.float32]:
    nearest = np.tile(np.array(_NOBODY_NEAR, np.float32), (len(peaks), 1))
    if labels:
        offsets = _offsets(peaks, labels) / sight_lines(peaks)[:, None]
        person = np.abs(offsets).argmin(axis=1)
        offset = offsets[np.arange(len(peaks)), person]
        facts = np.array([(label.height, _class_of(label)) for label in labels])
        nearest[:] = np.column_stack([offset.real, offset.imag, facts[person]])
    return nearest


def _offsets(peaks: NDArray[np.float32], labels: Sequence[Label]) -> NDArray[np.complex128]:
    """From each peak to each label, as x + iy."""
    spots = np.array([complex(label.x, label.y) for label in labels], complex)
    return np.asarray(spots - (peaks @ [1, 1j])[:, None])


def _class_of(label: Label) -> int:
    return UNCLEAR if label.ignored else CLASSES.index(label.posture)


def summarise_coverage(parts: Sequence[Coverage]) -> dict[str, float]:
    frames, candidates, people, covered = (
        sum(getattr(part, field.name) for part in parts) for field in fields(Coverage)
    )
    return {
        "people": people,
        "with_candidate": covered,
        "coverage": round(covered / max(people, 1), 4),
        "candidates_per_frame": round(candidates / frames, 1),
    }

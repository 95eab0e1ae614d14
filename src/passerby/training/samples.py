"""Labelled candidates, which are what the classifier learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import CandidateFinder
from passerby.depth.descriptor import LayeredFpfh
from passerby.depth.settings import DepthSettings
from passerby.depth.view import Viewer
from passerby.files import atomically
from passerby.recordings.labels import POSTURES, Label
from passerby.recordings.opening import open_recording
from passerby.training.parameters import FeaturizeSettings

CLASSES = ("nobody", *POSTURES)
NOBODY = 0
UNCLEAR = -1


@dataclass(frozen=True)
class Samples:
    features: NDArray[np.float32]
    classes: NDArray[np.int8]

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: NDArray[np.generic]) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    @classmethod
    def load(cls, folders: Sequence[Path]) -> Self:
        names = [field.name for field in fields(cls)]
        parts = []
        for folder in folders:
            with np.load(folder) as arrays:
                parts.append(cls(*(arrays[name] for name in names)))
        return cls.join(parts)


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
    describe = LayeredFpfh(depth.descriptor)
    parts, found, people = [], 0, 0
    for frame, labels in recording.labelled():
        view = view_of(frame.depth)
        candidates = finder.segment(finder.voxelize(view))
        classes = assign_classes(candidates.peaks, labels, settings)
        clear = np.flatnonzero(classes != UNCLEAR)
        features = describe([candidates.cluster(index) for index in clear.tolist()], view.height_m)
        parts.append(Samples(features, classes[clear]))
        found += len(candidates)
        people += sum(not label.ignored for label in labels)
    samples = Samples.join(parts)
    with atomically(destination / path.parent.name / f"{path.name}.npz") as partial:
        np.savez(partial, **vars(samples))
    return Coverage(len(parts), found, people, int(np.count_nonzero(samples.classes)))


def assign_classes(
    peaks: NDArray[np.float32], labels: Sequence[Label], settings: FeaturizeSettings
) -> NDArray[np.int8]:
    """Each person claims one candidate, nearest pairs first. Other near ones teach nothing."""
    spots = np.array([(label.x, label.y) for label in labels]).reshape(-1, 2)
    gaps = np.linalg.norm(peaks[:, None] - spots, axis=2)
    classes = np.where((gaps <= settings.nobody_beyond_m).any(axis=1), UNCLEAR, NOBODY)
    while gaps.min(initial=np.inf) <= settings.person_within_m:
        candidate, person = np.unravel_index(gaps.argmin(), gaps.shape)
        if not labels[person].ignored:
            classes[candidate] = CLASSES.index(labels[person].posture)
        gaps[candidate, :] = gaps[:, person] = np.inf
    return classes.astype(np.int8)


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

"""Detections judged against labels, by the protocol of Dollár et al. (2012)."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from passerby.depth.detector import Detector
from passerby.model import Model
from passerby.people import People, Person
from passerby.recordings.labels import Label
from passerby.recordings.opening import open_recording
from passerby.training.laser.detections import detections
from passerby.training.parameters import ProtocolSettings

# Applies a function to each item, perhaps in parallel, under a title for the progress bar.
FanOut = Callable[[Callable[[Any], Any], Sequence[Any], str], list[Any]]

MISSED = -1.0
_PLACE = ["recording", "frame", "x", "y", "height", "score"]
_LEAST_MISS_RATE = 1e-3  # keeps the logarithm finite


@dataclass(frozen=True)
class Outcome:
    frames: int
    people: pd.DataFrame  # the labels that count, with their detection's `score` and `said`
    false: pd.DataFrame
    partly_labelled: int = 0  # of the frames, which can show no false positive

    @property
    def _whole_frames(self) -> int:
        return max(self.frames - self.partly_labelled, 1)

    def threshold_at(self, fppi: float) -> float:
        """The lowest threshold that gives at most `fppi` false positives per image."""
        allowed = math.floor(fppi * self._whole_frames + 1e-9)
        if allowed >= len(self.false):
            return 0.0
        return float(np.nextafter(np.sort(self.false.score)[-1 - allowed], np.inf))

    def recall_at(self, fppi: float) -> float:
        return float((self.people.score >= self.threshold_at(fppi)).mean())

    def fppi(self, threshold: float) -> float:
        return float((self.false.score >= threshold).sum() / self._whole_frames)

    def average_precision(self) -> float:
        """The area under the precision, taken as its best at any higher recall."""
        hits = self.people.score[self.people.score >= 0].to_numpy()
        scores = np.concatenate([self.false.score, hits])
        hit = np.argsort(-scores, kind="stable") >= len(self.false)  # a tie goes against the model
        precision = np.cumsum(hit) / np.arange(1, len(hit) + 1)
        best_from_here = np.maximum.accumulate(precision[::-1])[::-1]
        return float(best_from_here[hit].sum() / max(len(self.people), 1))

    def miss_rates(self, fppi: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.array([1 - self.recall_at(rate) for rate in fppi])

    def log_average_miss_rate(self) -> float:
        misses = self.miss_rates(np.logspace(-2, 0, 9)).clip(_LEAST_MISS_RATE)
        return float(np.exp(np.log(misses).mean()))


def match(
    labels: Sequence[Label], people: Sequence[Person], radius_m: float
) -> tuple[dict[int, Person], list[Person]]:
    """Surest first, each label once; one that counts goes before an ignored one. A spot
    that is marked `ignore` takes any number.

    Returns the detection of each label that has one, by index, and the false detections.
    """
    found: dict[int, Person] = {}
    false = []
    for person in sorted(people, key=lambda person: -person.score):
        near = [
            (label.ignored, gap, index)
            for index, label in enumerate(labels)
            if (gap := math.hypot(label.x - person.x, label.y - person.y)) <= radius_m
            and (label.ignore or index not in found)
        ]
        if near:
            found[min(near)[2]] = person
        else:
            false.append(person)
    return found, false


def judge_model(
    model: Path, recordings: Sequence[Path], protocol: ProtocolSettings, fan_out: FanOut
) -> Outcome:
    judge = partial(_judge_recording, model=model, radius_m=protocol.match_radius_m)
    frames, partly, people, false = zip(*fan_out(judge, recordings, "detect"), strict=True)
    return Outcome(
        sum(frames),
        _table(people, [*_PLACE, "posture", "occlusion", "said"]).astype({"occlusion": float}),
        _table(false, _PLACE),
        sum(partly),
    )


def _table(parts: Sequence[list[dict[str, Any]]], columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame([row for part in parts for row in part], columns=columns)
    return table.astype(dict.fromkeys(_PLACE[2:], float))


def _judge_recording(
    path: Path, model: Path, radius_m: float
) -> tuple[int, int, list[dict[str, Any]], list[dict[str, Any]]]:
    loaded = Model(model)
    detected = detections if loaded.metadata.task == "laser" else _depth_detections
    frames, partly, people, false = 0, 0, [], []
    for number, labels, said_people, whole in detected(path, loaded):
        frames, partly = frames + 1, partly + (not whole)
        place = {"recording": str(path), "frame": number}
        found, wrong = match(labels, said_people, radius_m)
        false += [place | vars(person) | {"box": None} for person in wrong if whole]
        for index, label in enumerate(labels):
            if not label.ignored:
                person = found.get(index)
                score, said = (person.score, person.posture) if person else (MISSED, None)
                people.append(place | asdict(label) | {"score": score, "said": said})
    return frames, partly, people, false


def _depth_detections(path: Path, model: Model) -> Iterator[tuple[int, list[Label], People, bool]]:
    recording = open_recording(path)
    detect = Detector(recording.camera, model, min_score=0)
    for frame, labels in recording.labelled():
        yield frame.number, labels, detect(frame.depth), True

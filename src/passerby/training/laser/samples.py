"""A laser recording's people, and its segments as examples to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.laser.detector import pair_legs
from passerby.laser.features import beam_speeds, describe
from passerby.laser.segments import segment
from passerby.laser.settings import LaserSettings, PairSettings, SegmentSettings
from passerby.recordings.labels import Label, read_labels
from passerby.recordings.scans import Region, ScanRecording
from passerby.sensors.readings import Scan
from passerby.training.examples import Examples
from passerby.training.laser.parameters import LaserFeaturizeSettings

CLASSES = ("nobody", "person")
_NOBODY, _PERSON, _UNCLEAR = 0, 1, -1
_FAR_M = 8
_SURELY = np.array([0, 1], np.float32)
# Fixed, so that a region means the same people to every model.
_LEGS = SegmentSettings(jump_m=0.13, min_points=3, max_width_m=1)
_PAIRS = PairSettings(stride_m=0.8, body_m=0.4)


def people_in(recording: ScanRecording) -> Iterator[tuple[Scan, list[Label] | None, bool]]:
    """Each scan, its people if they are known, and whether those are all there are. In a region,
    they are its legs, taken in pairs."""
    for scan, labels in _known(recording):
        if isinstance(labels, Region):
            legs = segment(scan, _LEGS).centres
            legs = legs[labels.holds(legs)]
            people = pair_legs(legs, np.tile(_SURELY, (len(legs), 1)), _PAIRS, 0)
            yield scan, [Label(person.x, person.y) for person in people], False
        else:
            yield scan, labels, True


def _known(recording: ScanRecording) -> Iterator[tuple[Scan, list[Label] | Region | None]]:
    """A scan's rows in `labels.csv` count before the region."""
    table, region = recording.path / "labels.csv", recording.region
    rows = read_labels(table) if table.exists() else {}
    for scan in recording:
        yield scan, rows.get(scan.number, [] if region and region.people else region)


def featurize(path: Path, run: LaserSettings, settings: LaserFeaturizeSettings) -> Examples:
    """With the robot's own code. A person's targets are their middle, as seen from the segment."""
    random, parts = np.random.default_rng(0), []
    before: Scan | None = None
    for scan, labels in _known(ScanRecording(path)):
        for mirrored in range(1 + settings.mirror) if labels is not None else ():
            view, old = (_mirror(scan), before and _mirror(before)) if mirrored else (scan, before)
            segments = segment(view, run.segments)
            centres = segments.centres.conj() if mirrored else segments.centres
            assert labels is not None
            classes, offsets = _classes(centres, labels, settings)
            offsets = offsets.conj() if mirrored else offsets
            wanted = np.arange(len(classes)).repeat(_repeats(random, centres, classes, settings))
            speeds = beam_speeds(view, old) if run.features.speed else None
            features = describe(segments._replace(kept=segments.kept[wanted]), run.features, speeds)
            targets = offsets[wanted].astype(np.complex64).view(np.float32).reshape(-1, 2)
            parts.append(Examples(features, classes[wanted], targets))
        before = scan
    if not parts:
        raise PasserbyError(f"{path}: no scan is labelled. Accept some labels, or remove it.")
    return Examples.join(parts)


def _repeats(
    random: np.random.Generator,
    centres: NDArray[np.complex128],
    classes: NDArray[np.int8],
    settings: LaserFeaturizeSettings,
) -> NDArray[np.intp]:
    """How often each segment is learned from. A miss costs most close to the robot, and for
    somebody who shows a single leg or a skirt, since no second segment makes up for it."""
    shares = np.interp(np.abs(centres), (0, _FAR_M), (settings.near_nobody_share, 1))
    repeats = ((classes == _NOBODY) & (random.random(len(classes)) < shares)).astype(np.intp)
    legs = centres[classes == _PERSON]
    lone = (np.abs(legs[:, None] - legs) < _PAIRS.stride_m).sum(axis=1) == 1
    repeats[classes == _PERSON] = np.where(lone, settings.lone_repeats, 1)
    return np.asarray(repeats)


def _mirror(scan: Scan) -> Scan:
    return replace(scan, first_angle=-scan.first_angle, angle_step=-scan.angle_step)


def _classes(
    centres: NDArray[np.complex128],
    labels: Sequence[Label] | Region,
    settings: LaserFeaturizeSettings,
) -> tuple[NDArray[np.int8], NDArray[np.complex128]]:
    """A segment that is not quite on a person, or on one who is ignored, teaches nothing."""
    unknown = np.full(len(centres), complex(np.nan, np.nan))
    if isinstance(labels, Region):
        return np.where(labels.holds(centres), _PERSON, _UNCLEAR).astype(np.int8), unknown
    if not labels:
        return np.full(len(centres), _NOBODY, np.int8), unknown
    offsets = np.array([complex(label.x, label.y) for label in labels]) - centres[:, None]
    nearest = np.abs(offsets).argmin(axis=1)
    offset = offsets[np.arange(len(centres)), nearest]
    counts = np.array([not label.ignored for label in labels])[nearest]
    person = counts & (np.abs(offset) < settings.person_within_m)
    others = np.where(np.abs(offset) > settings.nobody_beyond_m, _NOBODY, _UNCLEAR)
    in_sight = offset * centres.conj() / np.maximum(np.abs(centres), 1e-9)
    return np.where(person, _PERSON, others).astype(np.int8), np.where(person, in_sight, unknown)

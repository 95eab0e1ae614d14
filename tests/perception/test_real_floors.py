"""Other people's recordings, whose mounts are model-labelled."""

from dataclasses import replace

import numpy as np
import pytest
from rooms import errors, frames_of, turned

from passerby.perception import Examiner, Perceiver
from passerby.recordings.opening import open_recording
from passerby.training.matching import match


@pytest.fixture(scope="module")
def recordings(real_data):
    opened = [open_recording(path.parent) for path in sorted(real_data.glob("depth/*/labels.csv"))]
    assert len(opened) == 29
    return [(one.camera, *zip(*one.labelled(), strict=True)) for one in opened]


def primed(judge, camera, depths):
    """Each frame's result, or None if any is refused."""
    frames = frames_of(depths, camera)
    judge.prime(frames)
    results = list(map(judge, frames))
    refused = any(problem.fatal for result in results for problem in result.problems)
    return None if refused else results


def test_no_stated_mount_raises_any_problem(recordings):
    for camera, frames, _ in recordings:
        live = map(Examiner(), frames_of([frame.depth for frame in frames], camera))
        assert not [problem for found in live for problem in found.problems]


@pytest.mark.parametrize(("quarters", "least"), [(0, 26), (1, 24), (2, 24)])
def test_mounts_are_fitted_in_every_frame_or_refused(recordings, quarters, least):
    worst = []
    for upright, frames, _ in recordings:
        camera, depths = turned(upright, [frame.depth for frame in frames], quarters)
        if results := primed(Examiner(), replace(camera, mount=None), depths):
            worst.append(np.max([errors(found.mount, camera.mount) for found in results], axis=0))
    assert (np.array(worst) <= [0.05, 2]).all(axis=1).sum() >= least
    assert (np.array(worst) < [0.15, 5]).all()


def test_fitted_mounts_lose_at_most_two_points_of_recall(recordings):
    stated, fitted = [], []
    for camera, frames, labels in recordings:
        depths = [frame.depth for frame in frames]
        if results := primed(Perceiver(min_score=0), replace(camera, mount=None), depths):
            fitted += zip(labels, results, strict=True)
            stated += zip(labels, primed(Perceiver(min_score=0), camera, depths), strict=True)
    assert recall(stated) > 0.9
    assert recall(fitted) >= recall(stated) - 0.02


def recall(judged):
    """At 0.1 false positives per image."""
    hits, false, people = [], [], 0
    for labels, percept in judged:
        found, wrong = match(labels, percept.people, 0.5)
        counted = [k for k, label in enumerate(labels) if not label.ignored]
        hits += [found[k].score for k in counted if k in found]
        false += [person.score for person in wrong]
        people += len(counted)
    one_too_many = sorted(false, reverse=True)[int(0.1 * len(judged))]
    return np.count_nonzero(np.array(hits) > one_too_many) / people

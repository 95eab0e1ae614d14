"""Whether one model is worse than another on the same frames, by a paired bootstrap.

Each figure is a count of people found, of false positives, or of cells named right. Its change is
called real if it exceeds the bootstrap's standard error by a factor that allows for the number of
figures.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from passerby.recordings.labels import POSTURES
from passerby.recordings.maps import PLACES
from passerby.training.laser.parameters import LaserEvaluateSettings
from passerby.training.matching import Outcome
from passerby.training.parameters import EvaluateSettings

FALSE_ALARMS = 0.025  # for a test set: half for its overall figures, and half for its groups
EVERYONE, FALSE_POSITIVES = "everyone", "false positives per image"
ALL_CELLS = "all cells"
_ROUNDS, _SEED = 1000, 0
_LEAST_BLOCKS = 20
_BANDS = 4  # of a map, so that its blocks are about as high as wide
_PLACE = ["recording", "frame"]

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    default_threshold: float


@dataclass(frozen=True)
class Change:
    group: str
    threshold: str  # empty for places
    size: int  # people or cells, or frames for false positives
    before: float
    after: float
    noise: float  # the largest change for the worse that is put down to chance

    @property
    def worse(self) -> bool:
        loss = self.before - self.after
        return (-loss if self.group == FALSE_POSITIVES else loss) > self.noise

    def format(self, value: float) -> str:
        return f"{value:.3f}" if self.group == FALSE_POSITIVES else f"{value:.1%}"

    def __str__(self) -> str:
        figure = self.group if self.group == FALSE_POSITIVES else f"recall of {self.group}"
        before, after, noise = map(self.format, (self.before, self.after, self.noise))
        at = self.threshold and f" at {self.threshold}"
        return f"{figure}{at} went from {before} to {after} (noise: {noise})"


def compare(
    before: Result,
    after: Result,
    frames: pd.DataFrame,
    fppi: float,
    settings: EvaluateSettings | LaserEvaluateSettings,
) -> list[Change]:
    """`frames` has the recording and number of each labelled frame, in the order of time. One
    that is not `whole` is only partly labelled, and can show no false positive."""
    draws = _Draws(frames)
    whole = draws.total(frames.whole.to_numpy())
    people = before.outcome.people
    groups = _groups(people, settings)
    members = groups.to_numpy(float)
    overall_risk = FALSE_ALARMS / 2 / 3  # two recalls, and the false positives
    group_risk = FALSE_ALARMS / 2 / max(2 * (len(groups.columns) - 1), 1)
    both = before, after
    thresholds = {
        f"{fppi:g} FPPI": [draws.thresholds(each.outcome.false, fppi * whole) for each in both],
        "the default threshold": [np.array([each.default_threshold]) for each in both],
    }
    changes = []
    places, scores = draws.frame_of(people), [each.outcome.people.score.to_numpy() for each in both]
    for name, pair in thresholds.items():
        models = list(zip(scores, pair, strict=True))
        counts = np.array([draws.found(places, members, *model) for model in models])
        old, new = (score >= threshold[0] for score, threshold in models)
        differing = (old != new) @ members
        for k, group in enumerate(groups):
            risk = overall_risk if group == EVERYONE else group_risk
            size = int(members[:, k].sum())
            changes.append(draws.change(group, name, size, counts[..., k], differing[k], risk))
    if not whole[0]:
        return changes
    false = np.array([draws.false_in_each_frame(each) for each in both])
    counts = np.array([draws.total(each) for each in false])
    differing = np.abs(false[0] - false[1]).sum()
    at = "the default threshold"
    return [
        *changes,
        draws.change(FALSE_POSITIVES, at, int(whole[0]), counts, differing, overall_risk),
    ]


def compare_places(before: pd.DataFrame, after: pd.DataFrame) -> list[Change]:
    """Both have a row for each of the same cells, with its `place` and what was `said`."""
    cells = before.merge(after, on=["recording", "row", "column", "place"], validate="1:1")
    band = np.ceil(cells.groupby("recording").row.rank(pct=True) * _BANDS)
    cells = cells.assign(band=band).sort_values(["recording", "band", "column"], ignore_index=True)
    draws = _Draws(cells.assign(frame=cells.index))
    right = np.array([cells.said_x == cells.place, cells.said_y == cells.place])
    groups = {f"{name} cells": (cells.place == name).to_numpy() for name in PLACES}
    groups = {name: members for name, members in groups.items() if members.any()}
    changes = []
    for group, members in ({ALL_CELLS: np.ones(len(cells), bool)} | groups).items():
        risk = FALSE_ALARMS / 2 / (1 if group == ALL_CELLS else len(groups))
        old, new = right & members
        counts, size = np.array([draws.total(old), draws.total(new)]), int(members.sum())
        changes.append(draws.change(group, "", size, counts, (old != new).sum(), risk))
    return changes


def blocks_of(recordings: pd.Series) -> NDArray[np.intp]:
    """Each frame's unit of resampling: its recording, or a run of frames if that is too large a
    share of all. Neighbouring frames show the same people, so they stay together."""
    frames = recordings.groupby(recordings, sort=False)
    lengths = frames.transform("size")
    pieces = np.ceil(lengths * _LEAST_BLOCKS / len(recordings))
    piece = frames.cumcount() * pieces // lengths
    return np.asarray(recordings.groupby([recordings, piece], sort=False).ngroup())


class _Draws:
    """How often each block is drawn in each round. Round 0 is the test set as it is."""

    def __init__(self, frames: pd.DataFrame) -> None:
        self._frames = pd.MultiIndex.from_frame(frames[_PLACE])
        self._block = blocks_of(frames.recording)
        self._blocks = count = int(self._block.max()) + 1
        drawn = np.random.default_rng(_SEED).multinomial(count, [1 / count] * count, _ROUNDS)
        self._times = np.vstack([np.ones(count), drawn])

    def frame_of(self, rows: pd.DataFrame) -> NDArray[np.intp]:
        return np.asarray(self._frames.get_indexer(pd.MultiIndex.from_frame(rows[_PLACE])))

    def weights(self, frames: NDArray[np.intp]) -> Numbers:
        return self._times[:, self._block[frames]]

    def total(self, of_each_frame: NDArray[np.integer] | NDArray[np.bool_]) -> Numbers:
        """In each round."""
        return np.asarray(self._times @ np.bincount(self._block, of_each_frame, self._blocks))

    def found(
        self, frames: NDArray[np.intp], members: Numbers, scores: Numbers, thresholds: Numbers
    ) -> Numbers:
        """How many of each group in each round. Most people are found in every round, or none."""
        always = scores >= thresholds.max()
        sometimes = (scores >= thresholds.min()) & ~always
        in_blocks = np.zeros((self._blocks, members.shape[1]))
        np.add.at(in_blocks, self._block[frames[always]], members[always])
        others = self.weights(frames[sometimes]) * (scores[sometimes] >= thresholds[:, None])
        return np.asarray(self._times @ in_blocks + others @ members[sometimes])

    def false_in_each_frame(self, result: Result) -> NDArray[np.intp]:
        false = result.outcome.false
        frames = self.frame_of(false[false.score >= result.default_threshold])
        return np.bincount(frames, minlength=len(self._frames))

    def thresholds(self, false: pd.DataFrame, budget: Numbers) -> Numbers:
        """`Outcome.threshold_at` in each round, since a threshold that is measured is noisy too."""
        allowed = np.floor(budget + 1e-9)
        false = false.sort_values("score", ascending=False)
        frames, surest = self.frame_of(false), 64
        while True:  # of a great many, only the surest matter
            kept = (self.weights(frames[:surest]).cumsum(axis=1) <= allowed[:, None]).sum(axis=1)
            if kept.max() < surest:
                above: Numbers = np.nextafter(false.score.to_numpy(), np.inf)
                return np.asarray(np.append(above, 0.0)[kept])
            surest *= 2

    def change(
        self, group: str, threshold: str, size: int, counts: Numbers, differing: float, risk: float
    ) -> Change:
        """`counts` has a row for each model, and a column for each round."""
        freedom = max(self._blocks - 1, 1)
        error = np.std(counts[1, 1:] - counts[0, 1:]) * np.sqrt(self._blocks / freedom)
        # Blocks that happen to agree show no spread. Chance is then still that of a coin tossed
        # for each case on which the models differ, as in McNemar's test.
        noise = max(stdtrit(freedom, 1 - risk) * error, ndtri(1 - risk) * np.sqrt(differing))
        before, after = counts[:, 0] / size
        return Change(group, threshold, size, float(before), float(after), float(noise / size))


def _groups(
    people: pd.DataFrame, settings: EvaluateSettings | LaserEvaluateSettings
) -> pd.DataFrame:
    """Who is in which, of the groups that anybody is in."""
    groups = {EVERYONE: np.ones(len(people), bool)}
    ranges = np.hypot(*people[["x", "y"]].to_numpy(float).T)
    groups |= _binned("people {:g} to {:g} m away", ranges, settings.range_edges_m)
    if isinstance(settings, EvaluateSettings):  # a laser knows only where people are
        hidden = people.occlusion.to_numpy(float)
        groups |= _binned("people {:.0%} to {:.0%} hidden", hidden, settings.occlusion_edges)
        groups |= {f"posture {name}": (people.posture == name).to_numpy() for name in POSTURES}
    return pd.DataFrame({name: flags for name, flags in groups.items() if flags.any()})


def _binned(name: str, values: Numbers, edges: list[float]) -> dict[str, NDArray[np.bool_]]:
    bins = pd.cut(values, edges, labels=False, include_lowest=True)
    return {name.format(*span): bins == k for k, span in enumerate(pairwise(edges))}

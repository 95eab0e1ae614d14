"""Whether one model is worse than another on the same frames, by a paired bootstrap.

Each figure is a count of people found, or of false positives. Its change is called real if it
exceeds the bootstrap's standard error by a factor that allows for the number of figures.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from passerby.recordings.labels import POSTURES
from passerby.training.matching import Outcome
from passerby.training.parameters import EvaluateSettings

FALSE_ALARMS = 0.025  # for a test set: half for its overall figures, and half for its groups
EVERYONE, FALSE_POSITIVES = "everyone", "false positives per image"
_ROUNDS, _SEED = 1000, 0
_LEAST_BLOCKS = 20
_PLACE = ["recording", "frame"]

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    default_threshold: float


@dataclass(frozen=True)
class Change:
    group: str
    threshold: str
    size: int  # people, or frames for false positives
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
        return f"{figure} at {self.threshold} went from {before} to {after} (noise: {noise})"


def compare(
    before: Result, after: Result, frames: pd.DataFrame, fppi: float, settings: EvaluateSettings
) -> list[Change]:
    """`frames` has the recording and number of each labelled frame, in the order of time."""
    draws = _Draws(frames)
    people = before.outcome.people
    groups = _groups(people, settings)
    members = groups.to_numpy(float)
    overall_risk = FALSE_ALARMS / 2 / 3  # two recalls, and the false positives
    group_risk = FALSE_ALARMS / 2 / max(2 * (len(groups.columns) - 1), 1)
    both = before, after
    thresholds = {
        f"{fppi:g} FPPI": [draws.thresholds(each.outcome.false, fppi) for each in both],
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
    false = np.array([draws.false_in_each_frame(each) for each in both])
    counts = false @ draws.weights(np.arange(len(frames))).T
    differing = np.abs(false[0] - false[1]).sum()
    at = "the default threshold"
    return [
        *changes,
        draws.change(FALSE_POSITIVES, at, len(frames), counts, differing, overall_risk),
    ]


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

    def thresholds(self, false: pd.DataFrame, fppi: float) -> Numbers:
        """`Outcome.threshold_at` in each round, since a threshold that is measured is noisy too."""
        allowed = np.floor(fppi * (self._times @ np.bincount(self._block)) + 1e-9)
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


def _groups(people: pd.DataFrame, settings: EvaluateSettings) -> pd.DataFrame:
    """Who is in which, of the groups that anybody is in."""
    groups = {EVERYONE: np.ones(len(people), bool)}
    for name, values, edges in (
        (
            "people {:g} to {:g} m away",
            np.hypot(*people[["x", "y"]].to_numpy(float).T),
            settings.range_edges_m,
        ),
        ("people {:.0%} to {:.0%} hidden", people.occlusion, settings.occlusion_edges),
    ):
        bins = pd.cut(np.asarray(values, float), edges, labels=False, include_lowest=True)
        groups |= {name.format(*span): bins == k for k, span in enumerate(pairwise(edges))}
    groups |= {f"posture {name}": (people.posture == name).to_numpy() for name in POSTURES}
    return pd.DataFrame({name: flags for name, flags in groups.items() if flags.any()})

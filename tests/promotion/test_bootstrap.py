"""The comparison, on made-up outcomes whose truth is known. `pytest -s` prints the rates."""

import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from support import PARAMETERS

from passerby.promotion.bootstrap import EVERYONE, Result, blocks_of, compare
from passerby.training.matching import Outcome

TRIALS = int(os.environ.get("PASSERBY_TRIALS", 10))
SHAPES = {"75 recordings": (75, 6), "2 recordings": (2, 200), "1 recording": (1, 400)}


class World:
    """Three people a frame, each in view for five frames, over which a model repeats its errors.
    Models agree on who is hard, and each has luck of its own with a person and with a scene."""

    def __init__(self, seed, recordings, length):
        self.random = random = np.random.default_rng(seed)
        number = np.arange(recordings * length)
        self.frames = pd.DataFrame({"recording": number // length, "frame": number % length})
        self.scene = self.frames.groupby([number // length, number % length // 5]).ngroup().values
        frame = np.repeat(number, 3)
        self.person = self.scene[frame] * 3 + np.tile([0, 1, 2], len(number))
        count = self.person.max() + 1
        self.people = self.frames.iloc[frame].reset_index(drop=True)
        self.people = self.people.assign(
            x=random.uniform(1, 14, count)[self.person],
            y=0.0,
            occlusion=random.beta(1, 3, count)[self.person] * 0.89,
            posture=random.choice(["standing", "squatting", "other"], count, p=[0.65, 0.25, 0.1])[
                self.person
            ],
        )
        self.ease = 5 - 3 * self.people.occlusion + random.normal(0, 1.5, count)[self.person]
        self.lure = random.normal(-1.5, 1.5, count)[self.scene]

    def model(self, lost=0.0, among=True, threshold=1.0, lured=0.0):
        """Its threshold was set on other data, so it is a little off."""
        normal, count = self.random.normal, self.person.max() + 1
        luck = normal(0, 0.5, count)[self.person] + normal(0, 0.3, count)[self.person // 3]
        score = special.expit(self.ease + luck + normal(0, 0.4, len(luck)))
        score[(self.random.random(count)[self.person] < lost) & among] = -1
        lure = (
            self.lure + lured + normal(0, 0.5, count)[self.scene] + normal(0, 0.4, len(self.lure))
        )
        false = self.frames.assign(score=special.expit(lure))
        outcome = Outcome(len(self.frames), self.people.assign(score=score), false)
        return Result(outcome, special.expit(threshold + normal(0, 0.07)))

    def compare(self, before, after):
        return compare(before, after, self.frames.assign(whole=True), 0.1, PARAMETERS.evaluate)


def refused_share(shape, flaw, trials):
    worlds = (World(seed, *SHAPES[shape]) for seed in range(trials))
    tables = (world.compare(world.model(), world.model(**flaw(world))) for world in worlds)
    return np.mean([any(change.worse for change in table) for table in tables])


@pytest.mark.parametrize("shape", SHAPES)
def test_an_equally_good_model_passes_nearly_always(shape):
    share = refused_share(shape, lambda world: {}, 2 * TRIALS)
    print(f"{shape}, equally good: {share:.1%} refused")
    assert share <= 0.05


FLAWS = {
    "loses 10% of everyone": lambda world: {"lost": 0.1},
    "loses half of those who squat": lambda world: {
        "lost": 0.5,
        "among": world.people.posture == "squatting",
    },
    "has a threshold too low": lambda world: {"threshold": -0.5},
}


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize("shape", ["75 recordings", "1 recording"])
def test_a_worse_model_is_refused(shape, flaw):
    share = refused_share(shape, FLAWS[flaw], TRIALS // 2)
    print(f"{shape}, {flaw}: {share:.1%} refused")
    assert share >= 0.8


@pytest.mark.parametrize(
    ("group", "members"),
    [
        ("people 8 to 12 m away", "8 < x <= 12"),
        ("people 35% to 65% hidden", "0.35 < occlusion <= 0.65"),
        ("posture squatting", "posture == 'squatting'"),
    ],
)
def test_gains_elsewhere_do_not_hide_a_groups_loss(group, members):
    world = World(0, 75, 20)
    inside = world.people.eval(members)
    changes = world.compare(world.model(0.2, ~inside), world.model(0.3, inside))
    worse = {change.group for change in changes if change.worse}
    assert group in worse
    assert EVERYONE not in worse


def test_each_threshold_is_judged():
    world = World(0, 75, 20)

    def worse_at(**flaw):
        changes = world.compare(world.model(), world.model(**flaw))
        return {each.threshold for each in changes if each.worse and each.group == EVERYONE}

    assert worse_at(threshold=2.5) == {"the default threshold"}
    assert worse_at(lured=1.5) == {"0.1 FPPI"}


def test_the_figures_are_the_pipelines_and_the_noise_is_scipys():
    world = World(1, 75, 20)
    before, after = world.model(), world.model(lost=0.05)
    changes = world.compare(before, after)
    assert changes == world.compare(before, after)
    fixed, default = (change for change in changes if change.group == EVERYONE)
    assert (fixed.before, fixed.after) == pytest.approx(
        (before.outcome.recall_at(0.1), after.outcome.recall_at(0.1))
    )
    assert changes[-1].after == pytest.approx(after.outcome.fppi(after.default_threshold))
    old, new = (
        (each.outcome.people.score >= each.default_threshold).groupby(world.people.recording).mean()
        for each in (before, after)
    )
    bound = stats.ttest_rel(new, old, alternative="less").confidence_interval(1 - 0.025 / 6).high
    assert default.noise == pytest.approx(bound - (new - old).mean(), rel=0.08)


def test_one_frame_shows_no_spread_and_one_lost_person_is_still_noise():
    world = World(0, 1, 1)
    lost = world.model(1, world.people.index == 0)
    changes = world.compare(world.model(), lost)
    assert changes[0].after < changes[0].before
    assert not any(change.worse for change in changes)


def test_recordings_with_nobody_are_judged_on_false_positives():
    world = World(0, 1, 400)

    def without_people(result):
        people, false = result.outcome.people[:0], result.outcome.false
        return Result(Outcome(400, people, false), result.default_threshold)

    (change,) = world.compare(*map(without_people, (world.model(), world.model(lured=2))))
    assert change.worse


@given(st.lists(st.integers(1, 60), min_size=1, max_size=30))
def test_blocks_are_runs_of_one_recording_and_never_few(lengths):
    recordings = pd.Series(np.repeat(np.arange(len(lengths)), lengths))
    blocks = blocks_of(recordings)
    assert set(np.diff(blocks)) <= {0, 1}
    assert recordings.groupby(blocks).nunique().max() == 1
    assert blocks.max() + 1 >= min(20, len(recordings))
    assert np.bincount(blocks).max() <= np.ceil(len(recordings) / 20)
    if max(lengths) * 20 <= len(recordings):
        assert (blocks == recordings).all()

"""The slides' study of legs in scans: AdaBoost in a corridor and an office, beside a hand-tuned
classifier. It counts segments, as they do, and not people."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from passerby.errors import PasserbyError
from passerby.files import write_text
from passerby.laser.kernels.shapes import NAMES
from passerby.settings import read_yaml
from passerby.simulation.laser.crowd import PAUSE_S
from passerby.simulation.laser.recording import simulate_recording
from passerby.simulation.laser.settings import LaserSplitSettings
from passerby.simulation.settings import Place
from passerby.study.plan import PLAN, HandTuned, LaserPlan, Plan
from passerby.training.examples import Examples
from passerby.training.laser.parameters import LaserParameters
from passerby.training.laser.samples import featurize
from passerby.training.stumps import Stumps, fit_stumps

RESULTS = Path("reports/study/laser.md")
FEATURES = (*NAMES, "mean speed")

Classifier = Callable[[NDArray[np.floating]], NDArray[np.bool_]]


def run_laser_study(parameters: LaserParameters) -> str:
    """Returns the tables, in Markdown."""
    if (plan := read_yaml(PLAN, Plan).laser) is None:
        raise PasserbyError(f"{PLAN}: has no `laser` section. Copy it from passerby's own.")
    corridor, office = (
        list(_simulate(place, plan, parameters)) for place in ("corridor", "office")
    )
    train, test = (Examples.join(both) for both in zip(corridor, office, strict=True))
    moving = boosted(train, parameters, motion=True)

    def adaboost(stumps: Stumps) -> Classifier:
        return lambda features: stumps(features) > 0

    in_corridor, in_office, in_both = (
        adaboost(boosted(examples, parameters)) for examples in (corridor[0], office[0], train)
    )
    experiments: list[tuple[str, Classifier, Examples]] = [
        ("AdaBoost | corridor | corridor", in_corridor, corridor[1]),
        ("AdaBoost | office | office", in_office, office[1]),
        ("AdaBoost | corridor | office", in_corridor, office[1]),
        ("AdaBoost | office | corridor", in_office, corridor[1]),
        ("AdaBoost | both | both", in_both, test),
        ("AdaBoost, with motion | both | both", adaboost(moving), test),
        ("Hand-tuned | | both", hand_tuned(plan.hand_tuned), test),
        ("Hand-tuned, with motion | | both", hand_tuned(plan.hand_tuned, motion=True), test),
    ]
    lines = [
        "| Classifier | Trained in | Tested in | Legs right | Others right |",
        "|---" * 5 + "|",
    ]
    for title, classifier, examples in experiments:
        lines.append("| {} | {:.1%} | {:.1%} |".format(title, *shares_right(classifier, examples)))
    lines += ["", "| Feature | Share of the votes |", "|---|---|"]
    ranked = sorted(zip(moving.importances(len(FEATURES)), FEATURES, strict=True), reverse=True)
    lines += [f"| {name} | {share:.1%} |" for share, name in ranked]
    write_text(RESULTS, text := "\n".join(lines) + "\n")
    return text


def _simulate(place: Place, plan: LaserPlan, parameters: LaserParameters) -> Iterator[Examples]:
    """The segments to train on, and those to test on. The scanner stands still, as theirs did."""
    size = {"recordings": plan.recordings, "buildings": 2, "scans_per_building": plan.scans}
    splits = {f"{use} {place}": LaserSplitSettings(**size, places={place: 1}) for use in ("a", "b")}
    changes = {"pairs": True, "scanners": {"safety": 1}, "splits": splits}
    settings = parameters.simulate.model_copy(update=changes)
    for split in splits:
        with TemporaryDirectory(prefix="passerby-") as folder:
            paths = [Path(folder, str(index)) for index in range(plan.recordings)]
            for index, path in enumerate(tqdm(paths, desc=place, unit="recording")):
                simulate_recording(path, settings, split, index)
            yield segments_of(paths, parameters)


def segments_of(recordings: Sequence[Path], parameters: LaserParameters) -> Examples:
    """With all 14 features, and each segment once."""
    run = parameters.methods["slides"].run
    run = run.model_copy(update={"features": run.features.model_copy(update={"speed": True})})
    once = {"near_nobody_share": 1, "lone_repeats": 1, "mirror": False}
    settings = parameters.featurize.model_copy(update=once)
    return Examples.join([featurize(path, run, settings) for path in recordings])


def boosted(examples: Examples, parameters: LaserParameters, motion: bool = False) -> Stumps:
    """Legs weigh as much in all as the other segments do."""
    settings = parameters.methods["slides"].stumps
    if settings is None:
        raise PasserbyError("params.yaml: laser.methods.slides has no `stumps`. Add them.")
    examples = replace(examples, features=examples.features[:, : len(NAMES) + motion])
    weights = 1 / np.bincount(examples.classes)[examples.classes]
    random = np.random.default_rng(parameters.train.seed)
    return fit_stumps(examples, weights, 2, settings, random).classifiers[0]


def hand_tuned(limits: HandTuned, motion: bool = False) -> Classifier:
    def is_leg(features: NDArray[np.floating]) -> NDArray[np.bool_]:
        points, deviation, _, before, after, width, *_, speed = features[:, : len(FEATURES)].T
        legs = (np.minimum(before, after) > limits.jump_m) & (points >= limits.min_points)
        legs &= (width > limits.width_m[0]) & (width < limits.width_m[1])
        legs &= deviation < limits.max_deviation_m
        return np.asarray(legs & (speed * PAUSE_S > limits.min_motion_m) if motion else legs)

    return is_leg


def shares_right(classifier: Classifier, examples: Examples) -> tuple[float, float]:
    """Of the legs, and of the other segments."""
    said, legs = classifier(examples.features), examples.classes == 1
    return float(said[legs].mean()), float(1 - said[~legs].mean())

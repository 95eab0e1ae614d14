"""AdaBoost and the upper-body template, fitted and calibrated as the SVM is."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from passerby.study.template import TemplateDistances
from passerby.study.votes import BoostedVotes
from passerby.training.classifier import draw_people
from passerby.training.fitting import Fitted
from passerby.training.graph import classifier_graph
from passerby.training.parameters import DetectorSettings
from passerby.training.samples import NOBODY, Samples


def learn_adaboost(
    train: Samples, validation: Samples, detector: DetectorSettings, random: np.random.Generator
) -> Fitted:
    """Draws the people and the random negatives that the SVM would, and mines its own hard ones."""
    assert detector.adaboost is not None
    settings, sizes = detector.adaboost, detector.svm
    people = draw_people(train.classes, sizes.max_people, random)
    nobody = random.permutation(np.flatnonzero(train.classes == NOBODY))
    seed, used = int(random.integers(2**31)), sizes.random_negatives

    def boost(trees: int) -> BoostedVotes:
        samples = train[np.concatenate([people, nobody[:used]])]
        votes = BoostedVotes(trees, settings.tree_depth, settings.features_per_split, seed)
        return votes.fit(samples.features, samples.classes)

    for _ in range(sizes.mining_rounds):
        rest = nobody[used:]
        doubt = boost(settings.mining_trees).transform(train.features[rest])[:, NOBODY]
        nobody[used:] = rest[np.argsort(doubt, kind="stable")]
        used += sizes.hard_negatives
    votes = boost(settings.trees)
    facts = {"trees": len(votes.trees_), "samples": len(people) + len(nobody[:used])}
    return Fitted(classifier_graph(_calibrated(votes, validation)), dict(facts))


def learn_template(
    train: Samples, validation: Samples, detector: DetectorSettings, random: np.random.Generator
) -> Fitted:
    """A mean patch for each class of people. It learns nothing from negatives but its scale."""
    assert detector.depth.descriptor.template is not None
    people = train[train.classes > NOBODY]
    distances = TemplateDistances(detector.depth.descriptor.template.tries)
    distances.fit(people.features, people.classes)
    return Fitted(classifier_graph(_calibrated(distances, validation)), {"people": len(people)})


def _calibrated(scores: Any, validation: Samples) -> Pipeline:
    """Scaled first, or the regression's penalty would flatten scores that differ little."""
    steps = [("scale", StandardScaler()), ("calibrate", LogisticRegression(max_iter=500))]
    Pipeline(steps).fit(scores.transform(validation.features), validation.classes)
    return Pipeline([("score", scores), *steps])

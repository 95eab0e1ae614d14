"""Fitting the classifier: settings, hard negatives, calibration."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm

from passerby.depth.screen import LOG_ODDS
from passerby.training.margins import SvmMargins
from passerby.training.parameters import DetectorSettings
from passerby.training.samples import NOBODY, Samples


def fit_classifier(
    train: Samples, validation: Samples, detector: DetectorSettings, random: np.random.Generator
) -> Pipeline:
    """The SVM sees a bounded number of samples, so its fit does not grow with the data."""
    settings = detector.svm
    carried = (LOG_ODDS,) if detector.depth.screen else ()
    people = draw_people(train.classes, settings.max_people, random)
    nobody = random.permutation(np.flatnonzero(train.classes == NOBODY))
    grid = list(product(settings.c, settings.gamma))
    with tqdm(desc="fit SVM", total=len(grid) + 1 + settings.mining_rounds) as progress:

        def fit(rows: NDArray[np.intp], c: float, gamma: float) -> Pipeline:
            classifier = _fit_once(train[rows], validation, c, gamma, carried)
            progress.update()
            return classifier

        half = settings.search_samples // 2
        few = np.concatenate([draw_people(train.classes, half, random), nobody[:half]])
        c, gamma = min(grid, key=lambda choice: _loss(fit(few, *choice), validation))

        used, unused = np.split(nobody, [settings.random_negatives])
        classifier = fit(np.concatenate([people, used]), c, gamma)
        for _ in range(settings.mining_rounds if len(unused) else 0):
            doubt = classifier.predict_proba(train.features[unused])[:, NOBODY]
            count = min(settings.hard_negatives, len(unused) - 1)
            hardest, unused = np.split(unused[np.argsort(doubt, kind="stable")], [count])
            used = np.concatenate([used, hardest])
            classifier = fit(np.concatenate([people, used]), c, gamma)
    return classifier


def draw_people(
    classes: NDArray[np.int8], count: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """At random, but with every posture among them."""
    people = random.permutation(np.flatnonzero(classes > NOBODY))
    return np.union1d(people[:count], people[np.unique(classes[people], return_index=True)[1]])


def _fit_once(
    train: Samples, validation: Samples, c: float, gamma: float, carried: tuple[int, ...]
) -> Pipeline:
    """`gamma` is relative to the number of features.

    Margins become probabilities through a logistic regression on the validation candidates, in
    which people are as rare as they are in use. The screen's own log-odds are carried there too.
    """
    svm = SvmMargins(c, gamma / train.features.shape[1], carried)
    steps = [("normalise", StandardScaler()), ("svm", svm)]
    margins = Pipeline(steps).fit(train.features, train.classes).transform(validation.features)
    calibration = LogisticRegression(max_iter=500).fit(margins, validation.classes)
    return Pipeline([*steps, ("calibrate", calibration)])


def _loss(classifier: Pipeline, samples: Samples) -> float:
    return float(log_loss(samples.classes, classifier.predict_proba(samples.features)))

"""The learners that the laser and the places share, and their ONNX graphs."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

from passerby import PasserbyError
from passerby.model import open_session
from passerby.training.dense import fit_dense
from passerby.training.examples import Examples
from passerby.training.learner_settings import DenseSettings, StumpSettings
from passerby.training.stumps import boost, fit_stumps

STUMPS = StumpSettings(rounds=30, samples=1000)
DENSE = DenseSettings(layers=[24], steps=300, batch=64, learning_rate=0.02, weight_decay=0, noise=0)


def examples(classes, seed=0, spreads=(0.6, 0.6, 0.6, 0.6)):
    """A blob for each class, and a last feature that never changes."""
    random = np.random.default_rng(seed)
    kinds = random.integers(classes, size=1000).astype(np.int8)
    blobs = 3 * np.eye(4)[kinds] + random.normal(0, spreads, (1000, 4))
    features = np.column_stack([blobs, np.ones(1000)]).astype(np.float32)
    return Examples(features, kinds, np.empty((1000, 0), np.float32))


def fitted(fit, settings, data, classes):
    return fit(data, np.ones(len(data)), classes, settings, np.random.default_rng(0))


def through_onnx(learnt, features):
    return open_session(learnt.graph().SerializeToString()).run(None, {"features": features})[0]


def test_stumps_vote_as_scikit_learns_do():
    train, test = (examples(3, seed, spreads=2) for seed in (0, 1))
    stumps = boost(train.features, train.classes == 1, 40)
    reference = AdaBoostClassifier(n_estimators=40, random_state=0)
    reference.fit(train.features, train.classes == 1)
    on_the_limits = np.repeat(stumps.limits[:, None], 5, axis=1)
    features = np.vstack([test.features, on_the_limits, np.nextafter(on_the_limits, np.inf)])
    expected = reference.decision_function(features) * reference.estimator_weights_.sum() / 2
    assert stumps(features) == pytest.approx(expected, abs=1e-4)
    assert stumps.importances(5).argmax() == reference.feature_importances_.argmax() == 1


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("fit", "settings"), [(fit_stumps, STUMPS), (fit_dense, DENSE)])
def test_the_graph_answers_as_the_learner_does(fit, settings, classes):
    learnt, test = fitted(fit, settings, examples(classes), classes), examples(classes, seed=1)
    answers = through_onnx(learnt, test.features)
    assert answers == pytest.approx(learnt(test.features), abs=1e-4)
    assert np.mean(answers.argmax(axis=1) == test.classes) > 0.97


def test_the_net_estimates_targets_though_some_are_unknown():
    data = examples(2)
    truth = 0.3 * data.features[:, 3:4]
    targets = np.where(data.classes[:, None] == 1, truth, np.float32("nan"))
    net = fitted(fit_dense, DENSE, Examples(data.features, data.classes, targets), 2)
    answers = through_onnx(net, data.features)
    assert np.abs(answers[:, 2:] - truth)[data.classes == 1].mean() < 0.03


def test_the_least_wrong_is_asked_first():
    data = examples(4, spreads=(3, 3, 0.1, 3))
    assert fitted(fit_stumps, STUMPS, data, 4).order[0] == 2


def test_a_class_that_the_data_lacks_is_never_said():
    data = examples(3)
    assert not through_onnx(fitted(fit_stumps, STUMPS, data, 4), data.features)[:, 3].any()


def test_one_class_is_refused():
    with pytest.raises(PasserbyError, match="only one class"):
        fitted(fit_stumps, STUMPS, examples(1), 4)

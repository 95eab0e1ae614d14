"""The slides' learner: AdaBoost on stumps, in a decision list where there are over two classes."""

from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto
from scipy.special import expit
from sklearn.ensemble import AdaBoostClassifier

from passerby.errors import PasserbyError
from passerby.training.examples import Examples
from passerby.training.learner_settings import StumpSettings
from passerby.training.nodes import Nodes, float32_limits

_DECISIVE = 1e4  # in a list, the first that says yes decides, however narrowly


@dataclass(frozen=True)
class Stumps:
    """One strong classifier. Its log-odds are `bias`, plus the vote of each feature that is over
    its limit."""

    columns: NDArray[np.intp]
    limits: NDArray[np.float32]
    votes: NDArray[np.float32]
    bias: float

    def __call__(self, features: NDArray[np.floating]) -> NDArray[np.float32]:
        return np.asarray((features[:, self.columns] > self.limits) @ self.votes + self.bias)

    def importances(self, width: int) -> NDArray[np.floating]:
        """Each feature's share of the votes."""
        return np.asarray(np.bincount(self.columns, abs(self.votes), width) / abs(self.votes).sum())


def boost(features: NDArray[np.floating], wanted: NDArray[np.bool_], rounds: int) -> Stumps:
    try:
        booster = AdaBoostClassifier(n_estimators=rounds, random_state=0)
        booster.fit(np.asfortranarray(features, np.float32), wanted)
    except ValueError as error:
        raise PasserbyError(f"AdaBoost cannot learn these features: {error}") from error
    trees = [estimator.tree_ for estimator in booster.estimators_]
    # A stump that found no split has one node, which answers for both sides.
    says = [2 * tree.value[-2:, 0].argmax(axis=1)[[0, -1]] - 1 for tree in trees]
    below, above = (np.array(says) * booster.estimator_weights_[: len(trees), None]).T
    limits = float32_limits(np.array([tree.threshold[0] for tree in trees]))
    columns = np.array([max(tree.feature[0], 0) for tree in trees])
    return Stumps(columns, limits, (above - below).astype(np.float32), float(below.sum()))


@dataclass(frozen=True)
class DecisionList:
    """Classifier k claims class `order[k]`. What none claims is of the last class in `order`."""

    classifiers: list[Stumps]
    order: list[int]
    classes: int
    width: int

    @property
    def _gain(self) -> float:
        return 1.0 if self.classes == 2 else _DECISIVE

    def __call__(self, features: NDArray[np.floating]) -> NDArray[np.float32]:
        """Each class's chance."""
        chances, left = np.zeros((len(features), self.classes), np.float32), np.ones(len(features))
        for kind, stumps in zip(self.order, self.classifiers, strict=False):
            chances[:, kind] = left * expit(self._gain * stumps(features))
            left -= chances[:, kind]
        chances[:, self.order[-1]] = left
        return chances

    def graph(self) -> onnx.ModelProto:
        """`features` in, `answers` out."""
        node, shares = Nodes("stumps"), []
        left = node.constant([1])
        for stumps in self.classifiers:
            chosen = node("Gather", "features", node.constant(stumps.columns, np.int64), axis=1)
            over = node("Greater", chosen, node.constant(stumps.limits))
            weights = self._gain * stumps.votes[:, None], np.array([self._gain * stumps.bias])
            odds = node(
                "Gemm", node("Cast", over, to=TensorProto.FLOAT), *map(node.constant, weights)
            )
            shares.append(node("Mul", left, node("Sigmoid", odds)))
            left = node("Mul", left, node("Sigmoid", node("Neg", odds)))
        in_order = node("Concat", *shares, left, axis=1)
        node("MatMul", in_order, node.constant(np.eye(self.classes)[self.order]))
        return node.model("features", [self.width], "answers", self.classes)


def fit_stumps(
    examples: Examples,
    weights: NDArray[np.floating],
    classes: int,
    settings: StumpSettings,
    random: np.random.Generator,
) -> DecisionList:
    """Each class is boosted against all the others, and the least wrong is asked first."""
    count = min(settings.samples, len(examples))
    drawn = examples[random.choice(len(examples), count, p=weights / weights.sum(dtype=float))]
    present = np.unique(drawn.classes).tolist()
    if len(present) < 2:
        raise PasserbyError("the training data has only one class. Add some of another.")
    asked = present[1:] if len(present) == 2 else present
    boosted = {k: boost(drawn.features, drawn.classes == k, settings.rounds) for k in asked}
    errors = {k: np.mean((boosted[k](drawn.features) > 0) != (drawn.classes == k)) for k in asked}
    order = sorted(present, key=lambda kind: errors.get(kind, np.inf))
    return DecisionList([boosted[k] for k in order[:-1]], order, classes, drawn.features.shape[1])

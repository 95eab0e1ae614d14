"""AdaBoost's votes for each class, in NumPy and in ONNX.

skl2onnx's own converter makes several nodes of each tree, and their overhead would be most of
what the study timed. Here all the trees are one node.
"""

from collections import defaultdict
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skl2onnx import update_registered_converter
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from passerby.errors import PasserbyError
from passerby.training.nodes import float32_limits


class BoostedVotes(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns features into each class's share of the trees' weighted votes."""

    def __init__(self, trees: int, depth: int, features_per_split: int, seed: int) -> None:
        self.trees, self.depth = trees, depth
        self.features_per_split, self.seed = features_per_split, seed

    def fit(self, features: NDArray[np.float32], classes: NDArray[np.integer]) -> Self:
        self.n_features_in_ = features.shape[1]
        tried = min(self.features_per_split, self.n_features_in_)
        learner = DecisionTreeClassifier(max_depth=self.depth, max_features=tried)
        self.boost_ = AdaBoostClassifier(learner, n_estimators=self.trees, random_state=self.seed)
        try:
            self.boost_.fit(np.asfortranarray(features), classes)  # a split reads a column
        except ValueError as error:
            raise PasserbyError(f"AdaBoost cannot learn these features: {error}") from error
        self.trees_ = [estimator.tree_ for estimator in self.boost_.estimators_]
        self.weights_ = self.boost_.estimator_weights_[: len(self.trees_)]
        self.weights_ = self.weights_ / self.weights_.sum()
        return self

    def transform(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        votes = np.zeros((len(features), self.boost_.n_classes_), np.float32)
        for tree, weight in zip(self.trees_, self.weights_, strict=True):
            votes[np.arange(len(features)), tree.predict(features).argmax(axis=1)] += weight
        return votes


def _shape(operator: Any) -> None:
    operator.outputs[0].type = FloatTensorType([None, operator.raw_operator.boost_.n_classes_])


def _convert(scope: Any, operator: Any, container: Any) -> None:
    votes = operator.raw_operator
    columns: dict[str, list[Any]] = defaultdict(list)
    for number, (tree, weight) in enumerate(zip(votes.trees_, votes.weights_, strict=True)):
        is_leaf = tree.children_left < 0
        leaves = np.flatnonzero(is_leaf)
        for name, values in {
            "nodes_treeids": np.full(tree.node_count, number),
            "nodes_nodeids": np.arange(tree.node_count),
            "nodes_modes": np.where(is_leaf, "LEAF", "BRANCH_LEQ"),
            "nodes_featureids": tree.feature.clip(0),
            "nodes_values": float32_limits(tree.threshold),
            "nodes_truenodeids": tree.children_left.clip(0),
            "nodes_falsenodeids": tree.children_right.clip(0),
            "target_treeids": np.full(len(leaves), number),
            "target_nodeids": leaves,
            "target_ids": tree.value[leaves, 0].argmax(axis=1),
            "target_weights": np.full(len(leaves), weight),
        }.items():
            columns[name] += values.tolist()
    container.add_node(
        "TreeEnsembleRegressor",
        operator.input_full_names,
        operator.output_full_names,
        op_domain="ai.onnx.ml",
        op_version=1,
        name=scope.get_unique_operator_name("votes"),
        n_targets=int(votes.boost_.n_classes_),
        **columns,
    )


update_registered_converter(BoostedVotes, "PasserbyBoostedVotes", _shape, _convert)

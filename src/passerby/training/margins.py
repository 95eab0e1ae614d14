"""A one-against-one RBF SVM's margins as two matrix products, in NumPy and in ONNX.

onnxruntime's own SVM operator, like libsvm, takes the support vectors one at a time, which is
tens of times slower.
"""

from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skl2onnx import update_registered_converter
from skl2onnx.algebra.onnx_ops import (
    OnnxAdd,
    OnnxConcat,
    OnnxExp,
    OnnxGather,
    OnnxGemm,
    OnnxMul,
    OnnxReduceSumSquare,
)
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.svm import SVC

_ROWS_AT_ONCE = 2048


class SvmMargins(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns features into `SVC.decision_function`'s values, one for each pair of classes,
    followed by the `carried` features as they are."""

    def __init__(self, c: float, gamma: float, carried: tuple[int, ...] = ()) -> None:
        self.c, self.gamma, self.carried = c, gamma, carried

    def fit(self, features: NDArray[np.float32], classes: NDArray[np.integer]) -> Self:
        self.svm_ = SVC(C=self.c, gamma=self.gamma, decision_function_shape="ovo", cache_size=1500)
        svm = self.svm_.fit(features, classes)
        owner = np.repeat(np.arange(len(svm.classes_)), svm.n_support_)
        weights = [
            svm.dual_coef_[b - 1] * (owner == a) + svm.dual_coef_[a] * (owner == b)
            for a, b in combinations(range(len(svm.classes_)), 2)
        ]
        # -gamma |x - s|² = 2 gamma x·s - gamma |s|² - gamma |x|²
        self.slopes_ = (2 * self.gamma * svm.support_vectors_.T).astype(np.float32)
        self.offsets_ = (-self.gamma * (svm.support_vectors_**2).sum(axis=1)).astype(np.float32)
        self.weights_ = np.transpose(weights).astype(np.float32)
        self.intercepts_ = svm.intercept_.astype(np.float32)
        return self

    def transform(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        margins = np.empty((len(features), len(self.intercepts_)), np.float32)
        for start in range(0, len(features), _ROWS_AT_ONCE):
            rows = features[start : start + _ROWS_AT_ONCE]
            kernel = rows @ self.slopes_ + self.offsets_
            kernel -= self.gamma * (rows**2).sum(axis=1, keepdims=True)
            margins[start : start + len(rows)] = np.exp(kernel, out=kernel) @ self.weights_
        return np.hstack([margins + self.intercepts_, features[:, list(self.carried)]])


def _shape(operator: Any) -> None:
    svm = operator.raw_operator
    operator.outputs[0].type = FloatTensorType([None, len(svm.intercepts_) + len(svm.carried)])


def _convert(scope: Any, operator: Any, container: Any) -> None:
    svm, features = operator.raw_operator, operator.inputs[0]
    version = {"op_version": container.target_opset}
    own = OnnxReduceSumSquare(features, axes=[1], keepdims=1, **version)
    exponent = OnnxAdd(
        OnnxGemm(features, svm.slopes_, svm.offsets_, **version),
        OnnxMul(own, np.array([-svm.gamma], np.float32), **version),
        **version,
    )
    kernel = OnnxExp(exponent, **version)
    parts = [OnnxGemm(kernel, svm.weights_, svm.intercepts_, **version)]
    if svm.carried:
        parts.append(OnnxGather(features, np.array(svm.carried), axis=1, **version))
    joined = OnnxConcat(*parts, axis=1, output_names=operator.outputs[:1], **version)
    joined.add_to(scope, container)


update_registered_converter(SvmMargins, "PasserbySvmMargins", _shape, _convert)

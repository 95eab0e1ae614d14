"""The distance from a candidate's patches to the upper-body templates, in NumPy and in ONNX."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skl2onnx import update_registered_converter
from skl2onnx.algebra.onnx_ops import OnnxReduceL2, OnnxReduceMin, OnnxReshape, OnnxSub
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator, TransformerMixin


class TemplateDistances(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a row of `tries` patches into each template's distance from the nearest of them."""

    def __init__(self, tries: int) -> None:
        self.tries = tries

    def fit(self, features: NDArray[np.float32], classes: NDArray[np.integer]) -> Self:
        self.n_features_in_ = features.shape[1]
        patches = self._patches(features)
        self.templates_ = np.stack([_mean_patch(patches[classes == c]) for c in np.unique(classes)])
        return self

    def transform(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        patches = self._patches(features)
        return np.stack([_distances(patches, t).min(axis=1) for t in self.templates_], axis=1)

    def _patches(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        return features.reshape(len(features), self.tries, self.n_features_in_ // self.tries)


def _mean_patch(patches: NDArray[np.float32]) -> NDArray[np.float32]:
    """The highest peak is usually the head. A first mean of those finds the heads of the rest."""
    heads = _distances(patches, patches[:, 0].mean(axis=0)).argmin(axis=1)
    return np.asarray(patches[np.arange(len(patches)), heads].mean(axis=0))


def _distances(patches: NDArray[np.float32], template: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(np.linalg.norm(patches - template, axis=2))


def _shape(operator: Any) -> None:
    operator.outputs[0].type = FloatTensorType([None, len(operator.raw_operator.templates_)])


def _convert(scope: Any, operator: Any, container: Any) -> None:
    fitted, version = operator.raw_operator, {"op_version": container.target_opset}
    shape = np.array([-1, fitted.tries, 1, fitted.templates_.shape[1]], np.int64)
    gaps = OnnxSub(OnnxReshape(operator.inputs[0], shape, **version), fitted.templates_, **version)
    distances = OnnxReduceL2(gaps, axes=[3], keepdims=0, **version)
    OnnxReduceMin(
        distances, axes=[1], keepdims=0, output_names=operator.outputs[:1], **version
    ).add_to(scope, container)


update_registered_converter(TemplateDistances, "PasserbyTemplateDistances", _shape, _convert)

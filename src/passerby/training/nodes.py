"""Small ONNX graphs, put together a node at a time."""

from collections.abc import Sequence

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import TensorProto, helper, numpy_helper

OPSET = 17
IR_VERSION = 8


def float32_limits(limits: NDArray[np.float64]) -> NDArray[np.float32]:
    """A tree's thresholds, rounded down, so that no float32 feature changes sides."""
    nearest = limits.astype(np.float32)
    return np.where(nearest > limits, np.nextafter(nearest, -np.inf), nearest)


class Nodes:
    """Each call adds a node, and returns the name of its result."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        name = f"{self._name}_weights_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value, dtype), name))
        return name

    def __call__(self, operator: str, *inputs: str, **attributes: int | list[int]) -> str:
        name = f"{self._name}_{len(self._nodes)}"
        self._nodes.append(
            helper.make_node(operator, inputs, [name], name, None, None, None, **attributes)
        )
        return name

    def model(
        self,
        source: str,
        shape: Sequence[int],
        result: str,
        width: int,
        source_type: int = TensorProto.FLOAT,
    ) -> onnx.ModelProto:
        """The last node gives the `result`. It and the `source` have any number of rows."""
        self._nodes[-1].output[0] = result
        graph = helper.make_graph(
            self._nodes,
            self._name,
            [helper.make_tensor_value_info(source, source_type, ["candidates", *shape])],
            [helper.make_tensor_value_info(result, TensorProto.FLOAT, ["candidates", width])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)

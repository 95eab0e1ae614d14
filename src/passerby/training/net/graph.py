"""The net as ONNX nodes."""

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from passerby.training.graph import IR_VERSION, OPSET
from passerby.training.net.layers import POSTURE_COLUMNS, Net, channel_table


def net_graph(net: Net, shape: tuple[int, ...]) -> onnx.ModelProto:
    """`patches` in, `glances` out."""
    nodes: list[onnx.NodeProto] = []
    constants: list[TensorProto] = []

    def constant(value: ArrayLike) -> str:
        array = np.ascontiguousarray(value, np.float32)
        constants.append(numpy_helper.from_array(array, f"net_weights_{len(constants)}"))
        return constants[-1].name

    def node(operator: str, *inputs: str, **attributes: int | list[int]) -> str:
        name = f"net_{len(nodes)}"
        nodes.append(
            helper.make_node(operator, inputs, [name], name, None, None, None, **attributes)
        )
        return name

    x = node("Gather", constant(channel_table()), node("Cast", "patches", to=TensorProto.INT32))
    x = node("Transpose", x, perm=[0, 3, 1, 2])
    for (kernel, bias), stride in zip(net.folded_convolutions(), net.strides, strict=True):
        weights = constant(kernel.transpose(3, 2, 0, 1)), constant(bias)
        x = node("Relu", node("Conv", x, *weights, strides=[stride] * 2, pads=[1] * 4))
    # JAX flattens with the channels last, and ONNX with them first.
    matrix, bias = net.weights["embedding"]
    matrix = matrix.reshape(-1, kernel.shape[-1], len(bias)).transpose(1, 0, 2)
    x = node("Gemm", node("Flatten", x), constant(matrix.reshape(-1, len(bias))), constant(bias))
    embedding = node("Relu", x)
    head = node("Gemm", embedding, *map(constant, net.weights["head"]))
    nodes.append(helper.make_node("Concat", [head, embedding], ["glances"], "net_end", axis=1))

    width = POSTURE_COLUMNS.stop + len(bias)
    graph = helper.make_graph(
        nodes,
        "net",
        [helper.make_tensor_value_info("patches", TensorProto.UINT8, ["candidates", *shape])],
        [helper.make_tensor_value_info("glances", TensorProto.FLOAT, ["candidates", width])],
        constants,
    )
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)

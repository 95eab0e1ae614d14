"""The net as ONNX nodes."""

import onnx
from onnx import TensorProto

from passerby.training.net.layers import POSTURE_COLUMNS, Net, channel_table
from passerby.training.nodes import Nodes


def net_graph(net: Net, shape: tuple[int, ...]) -> onnx.ModelProto:
    """`patches` in, `glances` out."""
    node = Nodes("net")
    constant = node.constant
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
    node("Concat", head, embedding, axis=1)
    width = POSTURE_COLUMNS.stop + len(bias)
    return node.model("patches", shape, "glances", width, TensorProto.UINT8)

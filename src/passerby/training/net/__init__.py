"""The screening net: its layers, its training in JAX, and its ONNX graph."""

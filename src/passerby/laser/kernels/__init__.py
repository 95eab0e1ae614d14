"""The inner loops. They keep the rules of `depth.kernels`."""

"""The floor fit's inner loops. The rules of `passerby.depth.kernels` hold here too."""

"""Inner loops, under the same rules as those in `passerby.depth.kernels`."""

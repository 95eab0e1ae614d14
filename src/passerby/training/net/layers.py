"""What the net computes."""

from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from passerby.depth.kernels.patches import CENTRE, NEAREST, NO_READING, OUTSIDE, STEP_M
from passerby.depth.screen import HEIGHT
from passerby.recordings.labels import POSTURES
from passerby.training.parameters import NetSettings

POSTURE_COLUMNS = slice(HEIGHT + 1, HEIGHT + 1 + len(POSTURES))
_EPSILON = 1e-3

Weights = dict[str, Any]
Moments = list[tuple[jax.Array, jax.Array]]


def channel_table() -> NDArray[np.float32]:
    """The net's input for each code of a patch cell: nearness to the candidate, the shape of what
    is near, whether something hides it, and whether the camera says nothing there."""
    codes = np.arange(256)
    behind, seen = (codes - CENTRE) * STEP_M, codes >= NEAREST
    near = seen / (1 + (behind / 0.42) ** 4)
    hidden = seen / (1 + np.exp((behind + 0.45) / 0.1)) + (codes == OUTSIDE)
    unknown = 1.0 * (codes == NO_READING) - (codes == OUTSIDE)
    return np.stack([near, near * behind / 0.15, hidden, unknown], axis=1).astype(np.float32)


def initial_weights(shape: tuple[int, ...], settings: NetSettings, key: jax.Array) -> Weights:
    draw, keys = jax.nn.initializers.he_normal(), iter(jax.random.split(key, 64))
    (rows, columns), width, convolutions = shape, channel_table().shape[1], []
    for channels, stride in zip(settings.channels, settings.strides, strict=True):
        kernel = draw(next(keys), (3, 3, width, channels))
        convolutions.append((kernel, jnp.ones(channels), jnp.zeros(channels)))
        rows, columns, width = -(-rows // stride), -(-columns // stride), channels
    size, outputs = settings.embedding, POSTURE_COLUMNS.stop
    return {
        "convolutions": convolutions,
        "embedding": (draw(next(keys), (rows * columns * width, size)), jnp.zeros(size)),
        "head": (0.1 * draw(next(keys), (size, outputs)), jnp.zeros(outputs).at[HEIGHT].set(1.5)),
    }


def forward(
    weights: Weights, strides: list[int], patches: jax.Array, moments: Moments | None = None
) -> tuple[jax.Array, Moments]:
    """The glances, and each layer's mean and variance: those given, or else the batch's."""
    x, used = jnp.asarray(channel_table())[patches], []
    for layer, (kernel, gain, bias) in enumerate(weights["convolutions"]):
        x = jax.lax.conv_general_dilated(
            x, kernel, [strides[layer]] * 2, [(1, 1)] * 2, None, None, ("NHWC", "HWIO", "NHWC")
        )
        mean, variance = moments[layer] if moments else (x.mean((0, 1, 2)), x.var((0, 1, 2)))
        used.append((mean, variance))
        x = jax.nn.relu((x - mean) * (gain * jax.lax.rsqrt(variance + _EPSILON)) + bias)
    x = jax.nn.relu(x.reshape(len(x), -1) @ weights["embedding"][0] + weights["embedding"][1])
    return jnp.hstack([x @ weights["head"][0] + weights["head"][1], x]), used


@dataclass(frozen=True)
class Net:
    weights: Weights
    strides: list[int]
    moments: Moments

    def folded_convolutions(self) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
        """Each kernel and bias, with the batch normalisation multiplied in."""
        folded = []
        for (kernel, gain, bias), (mean, variance) in zip(
            self.weights["convolutions"], self.moments, strict=True
        ):
            scale = gain / jnp.sqrt(variance + _EPSILON)
            folded.append((np.asarray(kernel * scale), np.asarray(bias - mean * scale)))
        return folded

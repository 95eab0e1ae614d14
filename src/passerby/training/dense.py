"""A small fully connected net: its training in JAX, and its ONNX graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import onnx
import optax
from numpy.typing import NDArray
from tqdm import tqdm

from passerby.training.examples import Examples
from passerby.training.learner_settings import DenseSettings
from passerby.training.nodes import Nodes

Layers = list[tuple[Any, Any]]

_STEPS_AT_ONCE = 50
_ROWS_FOR_SCALE = 20_000
_SOFT_LIMIT = 3.0  # spreads, which no feature passes however wild it is
_EXACT_ENOUGH = 0.05
_TARGET_WEIGHT = 1.5


@dataclass(frozen=True)
class Dense:
    centre: NDArray[np.float32]
    spread: NDArray[np.float32]
    layers: Layers
    classes: int

    def __call__(self, features: NDArray[np.floating]) -> NDArray[np.float32]:
        """Each class's chance, and then the targets."""
        out = _forward(self.layers, _squashed(features, self.centre, self.spread))
        return np.hstack([jax.nn.softmax(out[:, : self.classes]), out[:, self.classes :]])

    def graph(self) -> onnx.ModelProto:
        """`features` in, `answers` out."""
        node, layers = Nodes("dense"), [tuple(map(np.asarray, layer)) for layer in self.layers]
        layers[0] = layers[0][0] * _SOFT_LIMIT, layers[0][1]
        x = node("Sub", "features", node.constant(self.centre))
        x = node("Softsign", node("Mul", x, node.constant(1 / self.spread / _SOFT_LIMIT)))
        for layer in layers[:-1]:
            x = node("Relu", node("Gemm", x, *map(node.constant, layer)))
        (matrix, bias), k = layers[-1], self.classes
        logits = node("Gemm", x, node.constant(matrix[:, :k]), node.constant(bias[:k]))
        chances = node("Softmax", logits, axis=1)
        if len(bias) > k:
            targets = node("Gemm", x, node.constant(matrix[:, k:]), node.constant(bias[k:]))
            node("Concat", chances, targets, axis=1)
        return node.model("features", [len(self.centre)], "answers", len(bias))


def fit_dense(
    examples: Examples,
    weights: NDArray[np.floating],
    classes: int,
    settings: DenseSettings,
    random: np.random.Generator,
) -> Dense:
    """Examples are drawn in proportion to their `weights`."""
    cumulative = np.cumsum(weights, dtype=np.float64)

    def draw(*shape: int) -> NDArray[np.intp]:
        spots = np.sort(random.random(np.prod(shape))) * cumulative[-1]  # in order, for the cache
        return random.permutation(cumulative.searchsorted(spots, "right")).reshape(shape)

    typical = examples.features[draw(_ROWS_FOR_SCALE)].astype(np.float32)
    low, centre, high = np.quantile(typical, (0.05, 0.5, 0.95), axis=0).astype(np.float32)
    spread = np.where(high > low, (high - low) / 3, typical.std(axis=0) + 1e-3)
    outputs = classes + examples.targets.shape[1]
    layers = _initial_layers([len(centre), *settings.layers, outputs], random)
    schedule = optax.warmup_cosine_decay_schedule(
        0, settings.learning_rate, settings.steps // 30, settings.steps
    )
    matrices = jax.tree.map(lambda weight: weight.ndim > 1, layers)
    optimiser = optax.adamw(schedule, weight_decay=settings.weight_decay, mask=matrices)

    @jax.jit
    def steps(state: Any, batches: Any, noise: jax.Array) -> Any:
        def step(state: Any, batch: Any) -> Any:
            x = _squashed(batch[0], centre, spread) + noise
            gradients = jax.grad(_loss)(state[0], x, *batch[1:], classes)
            updates, moments = optimiser.update(gradients, state[1], state[0])
            return (optax.apply_updates(state[0], updates), moments), None

        return jax.lax.scan(step, state, batches)[0]

    state = layers, optimiser.init(layers)
    starts = range(0, settings.steps, _STEPS_AT_ONCE)
    for _ in tqdm(starts, desc="fit net", unit_scale=_STEPS_AT_ONCE):
        batches = tuple(vars(examples[draw(_STEPS_AT_ONCE, settings.batch)]).values())
        noise = random.standard_normal((settings.batch, len(centre)), np.float32) * settings.noise
        state[0][0][0].block_until_ready()  # or batches would queue up in memory
        state = steps(state, batches, noise)
    return Dense(centre, spread, state[0], classes)


def _initial_layers(widths: Sequence[int], random: np.random.Generator) -> Layers:
    layers = [
        (jnp.asarray(random.normal(0, (2 / rows) ** 0.5, (rows, columns))), jnp.zeros(columns))
        for rows, columns in pairwise(widths)
    ]
    return [*layers[:-1], (0.1 * layers[-1][0], layers[-1][1])]


def _squashed(features: Any, centre: NDArray[np.float32], spread: NDArray[np.float32]) -> Any:
    scaled = (features.astype(np.float32) - centre) / spread
    return scaled / (1 + abs(scaled) / _SOFT_LIMIT)


def _forward(layers: Layers, x: Any) -> Any:
    for matrix, bias in layers[:-1]:
        x = jax.nn.relu(x @ matrix + bias)
    return x @ layers[-1][0] + layers[-1][1]


def _loss(layers: Layers, x: jax.Array, kinds: jax.Array, targets: jax.Array, classes: int) -> Any:
    out = _forward(layers, x)
    loss = optax.softmax_cross_entropy_with_integer_labels(out[:, :classes], kinds.astype(int))
    misses = optax.huber_loss(out[:, classes:] - jnp.nan_to_num(targets), delta=_EXACT_ENOUGH)
    loss += _TARGET_WEIGHT / _EXACT_ENOUGH * (misses * ~jnp.isnan(targets)).sum(axis=1)
    return loss.mean()

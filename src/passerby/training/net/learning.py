"""Training the net."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray
from tqdm import tqdm

from passerby.depth.screen import ACROSS, ALONG, HEIGHT, LOG_ODDS
from passerby.training.net.augmentation import augment
from passerby.training.net.layers import POSTURE_COLUMNS, Net, Weights, forward, initial_weights
from passerby.training.parameters import NetSettings
from passerby.training.samples import NOBODY, UNCLEAR, Samples

_STEPS_PER_DRAW = 50
_PATCHES_FOR_MOMENTS = 4096
_EXACT_ENOUGH_M = 0.05


def fit_net(
    samples: Samples,
    importance: NDArray[np.floating],
    cell_m: float,
    settings: NetSettings,
    random: np.random.Generator,
) -> Net:
    """Draws each patch in proportion to how wrong the net last was about it, plus a floor, so
    that the steps go to the hard negatives and not to bare walls, and to its `importance`."""
    start, noise = jax.random.split(jax.random.key(random.integers(2**31)))
    weights = initial_weights(samples.patches.shape[1:], settings, start)
    schedule = optax.warmup_cosine_decay_schedule(
        0, settings.learning_rate, settings.steps // 20, settings.steps
    )
    matrices = jax.tree.map(lambda weight: weight.ndim > 1, weights)
    optimiser = optax.adamw(schedule, weight_decay=settings.weight_decay, mask=matrices)

    @jax.jit
    def step(weights: Weights, state: Any, number: int, patches: Any, nearest: Any) -> Any:
        key = jax.random.fold_in(noise, number)
        patches, nearest = augment(key, patches, nearest, cell_m, settings.augmentation)
        gradients, errors = jax.grad(_loss, has_aux=True)(weights, patches, nearest, settings)
        updates, state = optimiser.update(gradients, state, weights)
        return optax.apply_updates(weights, updates), state, errors

    near = np.hypot(*samples.nearest[:, :2].T) < settings.person_within_m
    floor = np.where(near, settings.person_draw_floor, settings.nobody_draw_floor)
    usable = ~(near & (samples.nearest[:, 3] == UNCLEAR))
    errors, state = np.full(len(samples), 0.5), optimiser.init(weights)

    def draw(*shape: int) -> NDArray[np.intp]:
        chances = (floor + errors) * usable * importance
        return random.choice(len(samples), shape, p=chances / chances.sum())

    starts = range(0, settings.steps, _STEPS_PER_DRAW)
    for first in tqdm(starts, desc="fit net", unit_scale=_STEPS_PER_DRAW):
        queued = []  # reading an error waits for its step, so they are read together
        batches = draw(_STEPS_PER_DRAW, settings.batch)[: settings.steps - first]
        for number, rows in enumerate(batches, first):
            batch = samples.patches[rows], samples.nearest[rows]
            weights, state, error = step(weights, state, number, *batch)
            queued.append((rows, error))
        for rows, error in queued:
            errors[rows] = (errors[rows] + np.asarray(error)) / 2
    strides: list[int] = list(settings.strides)
    typical = jnp.asarray(samples.patches[draw(_PATCHES_FOR_MOMENTS)])
    return Net(weights, strides, forward(weights, strides, typical)[1])


def _loss(
    weights: Weights, patches: jax.Array, nearest: jax.Array, settings: NetSettings
) -> tuple[jax.Array, jax.Array]:
    """Also each patch's error. Between the two radii a patch may be called either, but must
    point at the person, so that it merges with their better candidate."""
    glances, _ = forward(weights, list(settings.strides), patches)
    gap, kind = jnp.hypot(nearest[:, 0], nearest[:, 1]), nearest[:, 3].astype(int)
    beside = (gap < settings.nobody_beyond_m) & (kind != NOBODY)
    person = (gap < settings.person_within_m) & (kind > NOBODY)
    clear = person | ~beside

    presence = optax.sigmoid_binary_cross_entropy(glances[:, LOG_ODDS], person) * clear
    misplacement = glances[:, (ALONG, ACROSS, HEIGHT)] - nearest[:, :3]
    place = optax.huber_loss(misplacement, delta=_EXACT_ENOUGH_M).sum(axis=1) / _EXACT_ENOUGH_M
    posture = optax.softmax_cross_entropy_with_integer_labels(
        glances[:, POSTURE_COLUMNS], (kind - 1).clip(0)
    )
    loss = presence + settings.place_weight * place * (beside & (kind > NOBODY))
    loss += settings.posture_weight * posture * person
    return loss.mean(), 1 - jnp.exp(-presence - settings.posture_weight * posture * person)

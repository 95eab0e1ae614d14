"""Random changes to patches, under which a person stays a person."""

import jax
import jax.numpy as jnp

from passerby.depth.kernels.patches import CENTRE, NEAREST, NO_READING, STEP_M
from passerby.training.parameters import AugmentationSettings


def augment(
    key: jax.Array, patches: jax.Array, nearest: jax.Array, cell_m: float, by: AugmentationSettings
) -> tuple[jax.Array, jax.Array]:
    """Mirrors, moves, stretches, leans and holes the patches, and moves `nearest` to match."""
    count, rows, columns = patches.shape
    draws = iter(jax.random.uniform(key, (16, count, 1, 1), minval=-1))
    up = (rows - 0.5 - jnp.arange(rows))[:, None] * cell_m
    left = ((columns - 1) / 2 - jnp.arange(columns)) * cell_m

    taller = 1 + by.stretch * next(draws)
    wider = (taller + by.stretch * next(draws)) * jnp.where(next(draws) < 0, -1, 1)
    shift, lift = by.shift_m * next(draws), by.lift_m * next(draws)
    lean = by.lean * next(draws) * (up - rows * cell_m / 2)
    row = jnp.rint(rows - 0.5 - (up - lift) / taller / cell_m).astype(int)
    column = jnp.rint((columns - 1) / 2 - (left - shift - lean) / wider / cell_m).astype(int)
    cells = row.clip(0, rows - 1) * columns + column.clip(0, columns - 1)
    codes = jnp.take_along_axis(patches.reshape(count, -1), cells.reshape(count, -1), axis=1)
    codes = codes.reshape(patches.shape).astype(int)

    deeper, push = 1 + 2 * by.stretch * next(draws), by.shift_m * next(draws)
    moved = jnp.rint((codes - CENTRE) * deeper + push / STEP_M + CENTRE).clip(NEAREST, 255)
    codes = jnp.where(codes >= NEAREST, moved.astype(int), codes)

    across, down = left - next(draws) * left[0], up - jnp.abs(next(draws)) * up[0]
    in_hole = (across / next(draws)) ** 2 + (down / next(draws)) ** 2 < by.hole_m**2
    codes = jnp.where(in_hole & (jnp.abs(next(draws)) < by.hole_share), NO_READING, codes)

    gains = jnp.hstack([deeper, wider, taller, jnp.ones_like(lift)])[..., 0]
    offsets = jnp.hstack([push, shift, lift, jnp.zeros_like(lift)])[..., 0]
    return codes, nearest * gains + offsets

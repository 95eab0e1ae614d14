"""Seeded random choices."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

Rng = np.random.Generator
Option = TypeVar("Option")


def generator(seed: int, split: str, index: int) -> Rng:
    """The random stream of one recording, independent of every other recording's."""
    name = int.from_bytes(hashlib.sha256(split.encode()).digest()[:8], "big")
    return np.random.default_rng([seed, name, index])


def pick(rng: Rng, options: Sequence[Option]) -> Option:
    """One of the options, all equally likely."""
    return options[int(rng.integers(len(options)))]


def weighted(rng: Rng, weights: Mapping[Option, float]) -> Option:
    """One of the keys, as likely as its weight."""
    total = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(total, rng.random() * total[-1], side="right"))]


def sign(rng: Rng) -> int:
    """-1 or 1."""
    return pick(rng, (-1, 1))

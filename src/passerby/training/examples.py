"""Labelled rows of features, which the laser's and the places' learners share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from passerby.files import atomically


@dataclass(frozen=True)
class Examples:
    """`targets` are numbers to estimate beside the class. They are NaN where unknown, and there
    may be no columns of them."""

    features: NDArray[np.floating]
    classes: NDArray[np.int8]
    targets: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: NDArray[np.integer | np.bool_]) -> Self:
        return type(self)(self.features[rows], self.classes[rows], self.targets[rows])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    @classmethod
    def load(cls, files: Sequence[Path]) -> Self:
        parts = []
        for file in files:
            with np.load(file) as arrays:
                parts.append(cls(**arrays))
        return cls.join(parts)

    def save(self, path: Path) -> None:
        """In half precision, which is finer than any scanner."""
        features = self.features.clip(-6e4, 6e4).astype(np.float16)
        with atomically(path) as partial:
            np.savez(partial, features=features, classes=self.classes, targets=self.targets)

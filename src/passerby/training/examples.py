"""Labelled rows of features, which the laser's and the places' learners share."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.files import atomically
from passerby.training.rows import Rows


@dataclass(frozen=True)
class Examples(Rows):
    """`targets` are numbers to estimate beside the class. They are NaN where unknown, and there
    may be no columns of them."""

    targets: NDArray[np.float32]

    def save(self, path: Path) -> None:
        """In half precision, which is finer than any scanner."""
        features = self.features.clip(-6e4, 6e4).astype(np.float16)
        with atomically(path) as partial:
            np.savez(partial, features=features, classes=self.classes, targets=self.targets)

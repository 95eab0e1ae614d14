"""Arrays that have a row for each thing to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Rows:
    """A subclass's further arrays are indexed, joined and loaded with these."""

    features: NDArray[np.floating]
    classes: NDArray[np.int8]

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: NDArray[np.generic]) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))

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

"""The edges of the bands by which an evaluation is broken down."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, Field


def _rising(edges: Sequence[float]) -> Sequence[float]:
    if any(low >= high for low, high in pairwise(edges)):
        raise ValueError("must rise")
    return edges


RISING = AfterValidator(_rising)
Edges = Annotated[list[float], Field(min_length=2), RISING]

"""The parameters of the two learners that the laser and the places share."""

from typing import Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from passerby.settings import Settings


class DenseSettings(Settings):
    layers: list[PositiveInt] = Field(min_length=1)
    steps: PositiveInt
    batch: int = Field(ge=8)
    learning_rate: PositiveFloat
    weight_decay: float = Field(ge=0)
    noise: float = Field(ge=0)  # added to each feature, as a share of its spread


class StumpSettings(Settings):
    rounds: PositiveInt
    samples: PositiveInt


class LearnerChoice(Settings):
    net: DenseSettings | None = None
    stumps: StumpSettings | None = None

    @model_validator(mode="after")
    def _has_one_learner(self) -> Self:
        if (self.net is None) == (self.stumps is None):
            raise ValueError("give either `net` or `stumps`")
        return self

"""The parameters of the two learners that the laser and the places share."""

from pydantic import Field, PositiveFloat, PositiveInt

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

"""The schema of the `laser` section of `params.yaml`."""

from typing import Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from passerby.laser.settings import LaserSettings
from passerby.settings import Settings
from passerby.simulation.laser.settings import LaserSimulationSettings
from passerby.simulation.settings import Share
from passerby.training.edges import Edges
from passerby.training.learner_settings import LearnerChoice


class LaserMethod(LearnerChoice):
    """One way to build the detector: what the robot runs, and what is fitted for it."""

    run: LaserSettings


class LaserFeaturizeSettings(Settings):
    person_within_m: PositiveFloat
    nobody_beyond_m: PositiveFloat
    near_nobody_share: float = Field(gt=0, le=1)
    lone_repeats: PositiveInt
    mirror: bool


class LaserTrainSettings(Settings):
    seed: NonNegativeInt
    default_fppi: PositiveFloat


class LaserEvaluateSettings(Settings):
    range_edges_m: Edges
    pictures: NonNegativeInt


class LaserBenchmarkSettings(Settings):
    scans: PositiveInt
    rounds: PositiveInt


class LaserGateSettings(Settings):
    """`min_x` and `max_x` bound the figure `x`."""

    min_average_precision: Share
    min_default_recall: Share
    max_default_fppi: float = Field(ge=0)
    min_own_average_precision: Share
    max_own_default_fppi: float = Field(ge=0)
    max_p99_ms: PositiveFloat


class LaserParameters(Settings):
    simulate: LaserSimulationSettings
    method: str
    methods: dict[str, LaserMethod]
    featurize: LaserFeaturizeSettings
    train: LaserTrainSettings
    evaluate: LaserEvaluateSettings
    benchmark: LaserBenchmarkSettings
    gate: LaserGateSettings

    @model_validator(mode="after")
    def _the_parts_fit(self) -> Self:
        if self.method not in self.methods:
            raise ValueError(f"method must be one of {', '.join(self.methods)}")
        if self.chosen.run.features.speed and not self.simulate.pairs:
            raise ValueError("the speed feature needs two scans, so set simulate.pairs to true")
        return self

    @property
    def chosen(self) -> LaserMethod:
        return self.methods[self.method]

"""The schema of the `places` section of `params.yaml`."""

from typing import Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from passerby.places.settings import PlaceSettings
from passerby.settings import Settings
from passerby.simulation.places.settings import PlanSimulationSettings
from passerby.simulation.settings import Share
from passerby.training.learner_settings import LearnerChoice


class PlaceMethod(LearnerChoice):
    """One way to build the labeller: what the robot runs, and what is fitted for it."""

    run: PlaceSettings


class PlaceFeaturizeSettings(Settings):
    """A plan gives `simulated_cells` scans, and a painted map of a real building `own_cells`."""

    simulated_cells: PositiveInt
    own_cells: PositiveInt
    corridor_weight: PositiveFloat  # how much likelier than a room's cell one is drawn from a plan
    doorway_weight: PositiveFloat
    flawed_share: Share  # of the scans, as a real scanner would give them


class PlaceTrainSettings(Settings):
    seed: NonNegativeInt


class PlaceEvaluateSettings(Settings):
    cells: PositiveInt  # of each building
    pictures: NonNegativeInt


class PlaceBenchmarkSettings(Settings):
    scans: PositiveInt
    rounds: PositiveInt


class PlaceGateSettings(Settings):
    """`min_x` and `max_x` bound the figure `x`."""

    min_accuracy: Share
    min_mean_class_recall: Share
    min_own_accuracy: Share
    max_p99_ms: PositiveFloat


class PlaceParameters(Settings):
    simulate: PlanSimulationSettings
    method: str
    methods: dict[str, PlaceMethod] = Field(min_length=1)
    featurize: PlaceFeaturizeSettings
    train: PlaceTrainSettings
    evaluate: PlaceEvaluateSettings
    benchmark: PlaceBenchmarkSettings
    gate: PlaceGateSettings

    @model_validator(mode="after")
    def _the_method_exists(self) -> Self:
        if self.method not in self.methods:
            raise ValueError(f"method must be one of {', '.join(self.methods)}")
        return self

    @property
    def chosen(self) -> PlaceMethod:
        return self.methods[self.method]

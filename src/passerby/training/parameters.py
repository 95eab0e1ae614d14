"""The schema of `params.yaml`. Every stage checks all of it, so a typo stops the run at once."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from passerby.depth.settings import DepthSettings
from passerby.settings import Settings, read_yaml
from passerby.simulation.settings import SimulationSettings
from passerby.training import layout
from passerby.training.edges import RISING, Edges
from passerby.training.laser.parameters import LaserParameters
from passerby.training.places.parameters import PlaceParameters

Share = Annotated[float, Field(ge=0, le=1)]


class ValidateSettings(Settings):
    max_range_m: PositiveFloat
    height_m: tuple[PositiveFloat, PositiveFloat]
    support_radius_m: PositiveFloat
    min_support_points: PositiveInt
    min_posture_share: Share
    min_place_share: Share
    min_free_share: float = Field(gt=0, le=1)


class OwnSettings(Settings):
    share: float = Field(ge=0, lt=1)
    max_weight: float = Field(ge=1)
    retake_shift_m: float = Field(ge=0)
    split_by: Literal["recording", "day"]
    test_share: float = Field(gt=0, lt=1)


class FeaturizeSettings(Settings):
    recording_share: float = Field(gt=0, le=1)
    person_within_m: PositiveFloat
    nobody_beyond_m: PositiveFloat


class SvmSettings(Settings):
    c: list[PositiveFloat] = Field(min_length=1)
    gamma: list[PositiveFloat] = Field(min_length=1)
    search_samples: PositiveInt
    max_people: PositiveInt
    random_negatives: PositiveInt
    hard_negatives: PositiveInt
    mining_rounds: NonNegativeInt


class AdaBoostSettings(Settings):
    """Its samples are counted as the SVM's are, in `SvmSettings`."""

    trees: PositiveInt
    mining_trees: PositiveInt
    tree_depth: PositiveInt
    features_per_split: PositiveInt


class AugmentationSettings(Settings):
    shift_m: float = Field(ge=0)
    lift_m: float = Field(ge=0)
    stretch: float = Field(ge=0, lt=0.4)
    lean: float = Field(ge=0)
    hole_m: float = Field(ge=0)
    hole_share: Share


class NetSettings(Settings):
    channels: list[PositiveInt] = Field(min_length=1)
    strides: list[Literal[1, 2]]
    embedding: PositiveInt
    steps: PositiveInt
    batch: int = Field(ge=8)
    learning_rate: PositiveFloat
    weight_decay: float = Field(ge=0)
    held_out_every: int = Field(ge=2)
    person_within_m: PositiveFloat
    nobody_beyond_m: PositiveFloat
    person_draw_floor: PositiveFloat
    nobody_draw_floor: PositiveFloat
    place_weight: PositiveFloat
    posture_weight: PositiveFloat
    augmentation: AugmentationSettings

    @model_validator(mode="after")
    def _a_stride_a_layer(self) -> Self:
        if len(self.channels) != len(self.strides):
            raise ValueError("give as many strides as channels")
        return self


class DetectorSettings(Settings):
    """One way to build the detector: what the robot runs, and what is fitted for it."""

    depth: DepthSettings
    classifier: Literal["svm", "adaboost", "template"]
    classes: Literal["postures", "two"]
    svm: SvmSettings
    adaboost: AdaBoostSettings | None = None

    @model_validator(mode="after")
    def _the_parts_fit(self) -> Self:
        if self.classifier == "adaboost" and self.adaboost is None:
            raise ValueError("classifier adaboost needs its settings, so add `adaboost:` here")
        if (self.classifier == "template") != (self.depth.descriptor.kind == "template"):
            raise ValueError("set both classifier and descriptor.kind to template, or neither")
        if self.classifier == "template" and self.depth.screen:
            raise ValueError("the template reads only its own patches, so set screen to null")
        return self


class TrainSettings(Settings):
    seed: NonNegativeInt
    net: NetSettings
    default_fppi: PositiveFloat


class ProtocolSettings(Settings):
    match_radius_m: PositiveFloat
    fppi: PositiveFloat


class EvaluateSettings(Settings):
    reasonable_occlusion: Share
    far_m: Annotated[tuple[PositiveFloat, PositiveFloat], RISING]
    range_edges_m: Edges
    occlusion_edges: Annotated[list[Share], Field(min_length=2), RISING]
    height_edges_m: Edges
    pictures: NonNegativeInt


class BenchmarkSettings(Settings):
    frames: PositiveInt
    rounds: PositiveInt


class GateSettings(Settings):
    """`min_x` and `max_x` bound the figure `x`."""

    min_recall: Share
    min_reasonable_recall: Share
    min_far_recall: Share
    min_squatting_recall: Share
    max_log_average_miss_rate: Share
    min_default_recall: Share
    max_default_fppi: float = Field(ge=0)
    min_standing_accuracy: Share
    min_squatting_accuracy: Share
    min_own_recall: Share
    max_own_default_fppi: float = Field(ge=0)
    max_p99_ms: PositiveFloat
    min_speedup: float = Field(ge=0)


class Parameters(Settings):
    code: str
    workers: PositiveInt | None
    simulate: SimulationSettings
    validation: ValidateSettings = Field(alias="validate")
    own: OwnSettings
    detector: str
    detectors: dict[str, DetectorSettings]
    featurize: FeaturizeSettings
    train: TrainSettings
    protocol: ProtocolSettings
    evaluate: EvaluateSettings
    benchmark: BenchmarkSettings
    gate: GateSettings
    laser: LaserParameters
    places: PlaceParameters

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for task in layout.TASKS:
            if set(self.of(task).simulate.splits) != set(layout.SPLITS):
                key = f"{task}.simulate.splits".removeprefix("depth.")
                raise ValueError(f"{key} must be {', '.join(layout.SPLITS)}")
        if self.detector not in self.detectors:
            raise ValueError(f"detector must be one of {', '.join(self.detectors)}")
        return self

    @property
    def chosen(self) -> DetectorSettings:
        return self.detectors[self.detector]

    def of(self, task: str) -> Self | LaserParameters | PlaceParameters:
        """Depth's sections are at the top level."""
        return self if task == "depth" else self.of_2d(task)

    def of_2d(self, task: str) -> LaserParameters | PlaceParameters:
        return self.laser if task == "laser" else self.places


def read_parameters() -> Parameters:
    return read_yaml(layout.PARAMETERS, Parameters)

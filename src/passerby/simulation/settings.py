"""The parameters of the simulation."""

from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from passerby.settings import Settings

Place = Literal["shop", "office", "home", "corridor", "hall"]
SensorKind = Literal["kinect2", "short_tof", "small_tof", "structured_light", "stereo"]
Posture = Literal["standing", "squatting", "other"]

Key = TypeVar("Key")


def _some_weight(weights: dict[Key, float]) -> dict[Key, float]:
    if not any(weights.values()):
        raise ValueError("give at least one weight above 0")
    return weights


def _ascending(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError("give the lower limit first")
    return limits


Share = Annotated[float, Field(ge=0, le=1)]
MountHeight = Annotated[float, Field(ge=0.1, le=3)]
Weights = Annotated[dict[Key, NonNegativeFloat], AfterValidator(_some_weight)]


class CalibrationErrors(Settings):
    """Standard deviations of what separates the true camera from the stated one."""

    height_m: NonNegativeFloat
    tilt_deg: NonNegativeFloat
    scale: Annotated[float, Field(ge=0, le=0.1)]


class SplitSettings(Settings):
    """How many recordings a split has, and what they show."""

    recordings: NonNegativeInt
    frames: PositiveInt
    places: Weights[Place]
    sensors: Weights[SensorKind]
    postures: Weights[Posture]
    mount_height_m: Annotated[tuple[MountHeight, MountHeight], AfterValidator(_ascending)]
    max_roll_deg: Annotated[float, Field(ge=0, le=45)]
    typical_range_m: Annotated[float, Field(ge=1)]
    far_share: Share
    max_range_m: Annotated[float, Field(ge=2)]
    errors: CalibrationErrors


class SimulationSettings(Settings):
    """The splits, and what they have in common."""

    seed: NonNegativeInt
    empty_share: Share
    people_per_frame: Annotated[tuple[PositiveInt, PositiveInt], AfterValidator(_ascending)]
    child_share: Share
    frames_per_building: PositiveInt
    splits: dict[str, SplitSettings]

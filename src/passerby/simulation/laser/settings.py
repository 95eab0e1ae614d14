"""The parameters of the laser's simulation."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from passerby.settings import Settings
from passerby.simulation.settings import Place, Posture, Share, Weights

ScannerKind = Literal["safety", "compact", "cheap"]
Height = Annotated[float, Field(ge=0.05, le=0.7)]


class LaserSplitSettings(Settings):
    """A recording has one scanner, and several buildings with a crowd in each."""

    recordings: NonNegativeInt
    buildings: PositiveInt
    scans_per_building: PositiveInt
    places: Weights[Place]


class LaserSimulationSettings(Settings):
    """With `pairs`, an unlabelled scan comes just before each labelled one, to tell speeds by."""

    seed: NonNegativeInt
    scanners: Weights[ScannerKind]
    height_m: tuple[Height, Height]
    postures: Weights[Posture]
    child_share: Share
    empty_share: Share
    max_range_m: PositiveFloat
    min_returns: PositiveInt
    pairs: bool
    splits: dict[str, LaserSplitSettings]

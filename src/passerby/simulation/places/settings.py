"""The parameters of the generated floor plans."""

from typing import Literal

from pydantic import NonNegativeInt

from passerby.settings import Settings
from passerby.simulation.settings import Share, Weights

Style = Literal["bare", "furnished", "laser_built"]


class PlanSplitSettings(Settings):
    """A recording is one building. `hallway_share` of them have a hallway."""

    recordings: NonNegativeInt
    styles: Weights[Style]
    hallway_share: Share


class PlanSimulationSettings(Settings):
    seed: NonNegativeInt
    splits: dict[str, PlanSplitSettings]

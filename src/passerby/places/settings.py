"""What a place model was trained with, and so must be run with."""

from pydantic import Field

from passerby.settings import Settings

BEAMS = 360


class PlaceSettings(Settings):
    max_range_m: float = Field(ge=2, le=100)
    profiles: bool  # beside the slides' features

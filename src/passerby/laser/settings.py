"""What a laser model was trained with, and so must be run with."""

from pydantic import Field

from passerby.settings import Settings


class SegmentSettings(Settings):
    jump_m: float = Field(gt=0, le=2)
    min_points: int = Field(ge=1, le=100)
    max_width_m: float = Field(gt=0, le=100)


class Window(Settings):
    cells: int = Field(ge=1, le=256)
    width_m: float = Field(gt=0, le=100)
    depth_m: float = Field(ge=0.01, le=100)


class FeatureSettings(Settings):
    """What is added to the 13 features of a segment's shape."""

    speed: bool
    neighbours: int = Field(ge=0, le=8)
    windows: tuple[Window, ...] = Field(max_length=16)


class PairSettings(Settings):
    stride_m: float = Field(ge=0, le=2)
    body_m: float = Field(ge=0, le=2)


class HistorySettings(Settings):
    """How the scans before change a segment's score."""

    views: int = Field(ge=1, le=64)
    apart_s: float = Field(ge=0, le=10)
    steadying_s: float = Field(ge=0.01, le=10)
    moving_log_odds: float = Field(ge=0, le=20)


class LaserSettings(Settings):
    segments: SegmentSettings
    features: FeatureSettings
    pairs: PairSettings
    history: HistorySettings | None = None

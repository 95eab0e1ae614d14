"""What a depth model's candidates and descriptors depend on. The model file carries a copy."""

import math
from typing import Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from passerby.settings import Settings

MAX_LEVELS = 64  # a ground cell's column of voxels is one 64-bit mask


class CandidateSettings(Settings):
    voxel_m: float = Field(ge=0.04, le=0.5)
    sample_spacing_m: float = Field(ge=0, le=0.5)
    max_range_m: float = Field(gt=0, le=40)
    ground_band_m: float = Field(ge=0)
    ground_band_growth: float = Field(ge=0, le=0.1)
    object_band_m: float = Field(ge=0.1)
    free_space_band_m: float = Field(le=40)
    free_space_min_voxels: int = Field(ge=1, le=1000)
    free_space_gap_m: float = Field(ge=0, le=100)
    smoothing_cells: float = Field(ge=0.5, le=5)
    link_radius_cells: float = Field(ge=1, le=10)
    min_voxels: int = Field(ge=1, le=100_000)
    min_top_m: float = Field(ge=0)

    @model_validator(mode="after")
    def _bands_fit(self) -> Self:
        if not self.ground_band_m < self.object_band_m <= self.free_space_band_m:
            raise ValueError("the ground, object and free-space bands must rise in that order")
        if self.levels > MAX_LEVELS:
            raise ValueError(f"the bands must be at most {MAX_LEVELS} voxels high in all")
        return self

    @property
    def levels(self) -> int:
        return math.floor((self.free_space_band_m - self.ground_band_m) / self.voxel_m) + 1

    @property
    def grid_side(self) -> int:
        """Cells along each side of the ground grid, which is centred under the camera."""
        return 2 * math.ceil(self.max_range_m / self.voxel_m)


class IronSettings(Settings):
    cell_m: float = Field(ge=0.05, le=1)
    radius_m: float = Field(gt=0, le=2)
    min_points: int = Field(ge=3, le=1000)
    max_roundness: float = Field(gt=0, le=1)
    min_breadth: float = Field(ge=0, lt=1)


class TemplateSettings(Settings):
    rows: int = Field(ge=2, le=128)
    columns: int = Field(ge=2, le=128)
    cell_m: float = Field(gt=0, le=0.5)
    depth_m: float = Field(gt=0, le=1.5)
    headroom_m: float = Field(ge=0, le=1)
    tries: int = Field(ge=1, le=16)
    separation_m: float = Field(gt=0, le=2)


class DescriptorSettings(Settings):
    kind: Literal["fpfh", "shot", "vfh", "iron", "template"]
    layers: int = Field(ge=1, le=32)
    extents: bool
    normal_radius_m: float = Field(gt=0, le=1)
    feature_radius_m: float = Field(gt=0, le=1)
    iron: IronSettings | None = None
    template: TemplateSettings | None = None

    @model_validator(mode="after")
    def _the_kind_has_its_settings(self) -> Self:
        if self.kind in ("iron", "template") and getattr(self, self.kind) is None:
            raise ValueError(f"kind {self.kind} needs its settings, so add `{self.kind}:` here")
        if self.kind == "template" and self.extents:
            raise ValueError("the template has no layers to measure, so set extents to false")
        return self

    @model_validator(mode="after")
    def _one_search_serves_both(self) -> Self:
        if self.normal_radius_m > self.feature_radius_m:
            raise ValueError("normal_radius_m must not exceed feature_radius_m")
        return self


class ScreenSettings(Settings):
    rows: int = Field(ge=8, le=128)
    columns: int = Field(ge=8, le=128)
    cell_m: float = Field(gt=0, le=0.5)
    min_log_odds: float


class PeopleSettings(Settings):
    body_radius_m: float = Field(gt=0)
    suppression_m: float = Field(ge=0)
    posture_weights: dict[Literal["standing", "squatting", "other"], PositiveFloat]


class DepthSettings(Settings):
    candidates: CandidateSettings
    screen: ScreenSettings | None
    descriptor: DescriptorSettings
    people: PeopleSettings

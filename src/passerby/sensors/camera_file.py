"""The schema of `camera.yaml`."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from passerby.settings import Settings, read_yaml


class _Matrix(Settings):
    rows: int | None = None
    cols: int | None = None
    data: list[float]

    @model_validator(mode="after")
    def _is_full(self) -> Self:
        """Decimal commas make more numbers."""
        if self.rows and self.cols and len(self.data) > self.rows * self.cols:
            raise ValueError(
                f"data has {len(self.data)} numbers for {self.rows}×{self.cols}, "
                "so check rows and cols, and write decimals with a point"
            )
        return self


class _CameraMatrix(_Matrix):
    data: list[float] = Field(min_length=9, max_length=9)


class _Mount(Settings):
    height_m: float
    pitch_deg: float
    roll_deg: float = 0.0


class CameraFile(Settings):
    """Unknown keys are refused, since a misspelt unit or mount would give wrong people."""

    image_width: int
    image_height: int
    camera_matrix: _CameraMatrix
    distortion_model: Literal["plumb_bob", "rational_polynomial", ""] | None = None
    distortion_coefficients: _Matrix = Field(default_factory=lambda: _Matrix(data=[]))
    depth_unit_m: float = 0.001
    mount: _Mount | None = None

    # ROS writes these too. They say nothing about an unrectified depth image.
    camera_name: object = None
    rectification_matrix: object = None
    projection_matrix: object = None
    binning_x: Literal[0, 1] = 0
    binning_y: Literal[0, 1] = 0
    roi: object = None


def stated_unit(path: Path) -> float | None:
    """ROS's own files have no unit, and so must not overrule one that an input has."""
    file = read_yaml(path, CameraFile)
    return file.depth_unit_m if "depth_unit_m" in file.model_fields_set else None

"""What the node can be told, in a file and on the command line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from passerby.ros.names import topic_names
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.presets import find_camera, is_preset
from passerby.sensors.units import MILLIMETRE
from passerby.settings import Settings, parse, read_yaml, with_slashes

MODEL_KEYS = ("model", "laser_model", "place_model")
_TOPIC = Annotated[str, Field(pattern=r"^/?[A-Za-z_][A-Za-z0-9_/]*$", max_length=250)]
_COMMENT = re.compile(rb"^\xef\xbb\xbf|#.*")


class MountSettings(Settings):
    height_m: float = Field(gt=0, le=10)
    pitch_deg: float = Field(ge=-90, le=90)
    roll_deg: float = Field(0.0, ge=-360, le=360)


class NodeSettings(Settings):
    topic: str | None = None
    camera: str | None = None
    mount: MountSettings | None = None
    depth_unit_m: float | None = Field(None, ge=1e-5, le=0.1)
    model: Path | None = None
    laser_model: Path | None = None
    place_model: Path | None = None
    lasers: tuple[_TOPIC, ...] | None = None  # all, by default
    min_score: float | None = Field(None, ge=0, le=1)
    track: bool = True
    name: str = Field("passerby", pattern=r"^[A-Za-z_][A-Za-z0-9_]*$", max_length=100)

    @field_validator("lasers", mode="before")
    @classmethod
    def _as_on_the_command_line(cls, value: Any) -> Any:
        return topic_names(value) if isinstance(value, str) else value

    _paths = field_validator("camera", *MODEL_KEYS, mode="before")(with_slashes)

    def stated_camera(self) -> Camera | None:
        if self.camera is None:
            return None
        camera = find_camera(self.camera)
        # A preset's unit is that of its data set's files. ROS's images are in millimetres.
        own_unit_m = MILLIMETRE if is_preset(self.camera) else camera.depth_unit_m
        return replace(camera, depth_unit_m=self.depth_unit_m or own_unit_m)

    def stated_mount(self) -> Mount | None:
        return Mount(**dict(self.mount)) if self.mount else None


def load_settings(
    path: Path | None, mount: Sequence[float] | None = None, **options: Any
) -> NodeSettings:
    """Options that are not None replace the file's values. Its paths start from its folder."""
    values: dict[str, Any] = {}
    if path and not (path.is_file() and not _COMMENT.sub(b"", path.read_bytes()).strip()):
        stated = read_yaml(path, NodeSettings)
        values = dict(stated)
        values |= {key: path.parent / values[key] for key in MODEL_KEYS if values[key]}
        if stated.camera and not is_preset(stated.camera):
            values["camera"] = str(path.parent / stated.camera)
    if mount:
        values["mount"] = dict(zip(MountSettings.model_fields, mount, strict=False))
    values |= {key: value for key, value in options.items() if value is not None}
    return parse(values, NodeSettings, "the options")

"""A robot's settings, and how `KEY=VALUE` changes them."""

from collections.abc import Iterable
from typing import Any

import yaml
from pydantic import Field

from passerby.errors import PasserbyError
from passerby.robot.settings import MODEL_KEYS, MountSettings, NodeSettings
from passerby.sensors.presets import find_camera, is_preset
from passerby.settings import Settings, parse

SETTINGS_FILE, _CAMERA_FILE = "settings.yaml", "camera.yaml"
_ENVIRONMENT = (
    "CYCLONEDDS_URI",
    "ROS_AUTOMATIC_DISCOVERY_RANGE",
    "ROS_DOMAIN_ID",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)
_LONGEST = 8000  # all settings together must fit in one argument of a command


class RobotSettings(Settings):
    network: str = "host"  # DDS must see the robot's own interfaces
    environment: dict[str, str] = Field(default_factory=dict)
    node: dict[str, Any] = Field(default_factory=dict)
    camera_file: str | None = None  # its text

    def changed(self, changes: Iterable[str]) -> "RobotSettings":
        """Each is `KEY=VALUE`. With no value, the key goes back to its default."""
        content = self.model_dump()
        for key, value in map(_split, changes):
            if key == "network":
                content[key] = value or RobotSettings().network
            elif not value:
                content["environment" if key in _ENVIRONMENT else "node"].pop(key, None)
            elif key in _ENVIRONMENT:
                content["environment"][key] = value
            elif key == "camera" and not is_preset(value):
                content["node"][key] = _CAMERA_FILE
                content["camera_file"] = find_camera(value).to_yaml()
            else:
                content["node"][key] = _mount(value) if key == "mount" else value
        if content["node"].get("camera") != _CAMERA_FILE:
            content["camera_file"] = None
        node = parse(content["node"], NodeSettings, "the settings")
        content["node"] = node.model_dump(mode="json", exclude_unset=True)
        return RobotSettings(**content)

    def files(self) -> dict[str, bytes]:
        """What the node finds in /etc/passerby."""
        texts = {SETTINGS_FILE: yaml.safe_dump(self.node), _CAMERA_FILE: self.camera_file}
        return {name: text.encode() for name, text in texts.items() if text}


def _split(change: str) -> tuple[str, str]:
    key, equals, value = change.partition("=")
    keys = [*(field for field in NodeSettings.model_fields if field not in MODEL_KEYS), "network"]
    if key in MODEL_KEYS:
        raise PasserbyError("a robot's model is its release's. Deploy another release.")
    if not equals or key not in (*keys, *_ENVIRONMENT):
        raise PasserbyError(
            f"{change!r} is no setting. Write KEY=VALUE, with one of these keys:\n"
            + ", ".join((*keys, *_ENVIRONMENT))
        )
    if len(value) > _LONGEST or not "".join(value.split()).isprintable():
        raise PasserbyError(f"{key} is not plain text of up to {_LONGEST} characters. Retype it.")
    return key, value


def _mount(value: str) -> dict[str, str]:
    numbers = value.split(",")
    if len(numbers) not in (2, 3):
        raise PasserbyError(f"mount is {value!r}. Write HEIGHT,PITCH[,ROLL], as mount=1.2,10.")
    return dict(zip(MountSettings.model_fields, numbers, strict=False))

"""One sensor's newest reading, with the CameraInfo, TF and other lasers that go with it."""

import time
from contextlib import suppress
from dataclasses import replace
from itertools import count

from passerby.errors import PasserbyError
from passerby.perception.problems import Problem
from passerby.robot.bus import Bus
from passerby.robot.subscriptions import Subscriptions
from passerby.ros.assembler import Assembler
from passerby.ros.messages import CAMERA_INFO, SCAN, TF, Message, deserialize
from passerby.ros.topics import Choice, is_static
from passerby.sensors.readings import Cloud, Reading, Scan
from passerby.sensors.units import MILLIMETRE

_PATIENCE_S = 0.5  # for the CameraInfo and the static TF, before the first image does without


class Feed:
    def __init__(self, bus: Bus, choice: Choice, depth_unit_m: float | None, now: float) -> None:
        self.subscriptions = Subscriptions(bus)
        self.has_delivered = False
        self.camera_info_error: str | None = None
        self._assembler = Assembler(choice.topic.name, depth_unit_m or MILLIMETRE)
        self._cloud_unit_m = depth_unit_m
        self._numbers, self._patient_until = count(), now + _PATIENCE_S
        self._newest: bytes | None = None
        self._scans: dict[str, Scan] = {}
        self._bad_scans: dict[str, str] = {}
        self._awaited = {t.name for t in choice.transforms if is_static(t)}
        self._awaited |= {choice.camera_info.name} if choice.camera_info else set()
        self.follow(choice)

    def follow(self, choice: Choice) -> None:
        """The same sensor's topics, after their publishers have changed."""
        self.choice = choice
        companions = [choice.camera_info] if choice.camera_info else []
        self.subscriptions.follow([*choice.transforms, *companions, *choice.lasers, choice.topic])
        self._assembler.follow_lasers(laser.name for laser in choice.lasers)

    def take(self, now: float) -> tuple[Message, Reading] | None:
        """The newest message and its reading. Raises PasserbyError if it is malformed."""
        if arrived := self.subscriptions.take(self.choice.topic):
            self._newest, self.has_delivered = arrived[-1], True
        self._take_companions()  # second, so that none that came before the message is missed
        if self._newest is None or (self._awaited and now < self._patient_until):
            return None
        data, self._newest = self._newest, None
        message = deserialize(data, self.choice.topic.type)
        reading = self._assembler.reading(message, next(self._numbers), time.time())
        if isinstance(reading, Scan):
            self._scans[self.choice.topic.name] = reading
        if isinstance(reading, Cloud) and self._cloud_unit_m:
            reading = replace(reading, points=reading.points * self._cloud_unit_m)
        return message, reading

    def take_scans(self) -> dict[str, Scan]:
        """By topic, the newest of each laser that has sent any since the last call."""
        scans, self._scans = self._scans, {}
        return {topic: self._assembler.placed(scans[topic]) for topic in sorted(scans)}

    def bad_scans(self) -> list[Problem]:
        causes = " ".join(self._bad_scans.values())
        return [Problem("laser_bad_message", causes, fatal=False)] if causes else []

    def why_silent(self) -> Problem:
        topic = self.choice.topic
        if self.subscriptions.refused(topic):
            cause = (
                f"the publisher of {topic.name} has a QoS that no ROS subscriber can meet. "
                "Give it ROS's default or sensor-data QoS."
            )
            return Problem("qos_mismatch", cause, fatal=True)
        sensor = "laser" if self.choice.kind == "scan" else "camera"
        cause = f"no frames come on {topic.name}. Check that the {sensor} is running."
        if sensor == "camera" and self.subscriptions.best_effort(topic):
            cause += (
                " If it is, its best-effort images overflow the socket buffer: "
                "run `sysctl -w net.core.rmem_max=16777216` on the host, and restart this node."
            )
        return Problem("no_frames", cause, fatal=True)

    def why_no_intrinsics(self) -> Problem:
        image, info = self.choice.topic.name, self.choice.camera_info
        if self.camera_info_error:
            return Problem("bad_camera_info", self.camera_info_error, fatal=True)
        cause = f"none comes on {info.name}" if info else "none is published beside it"
        fix = "Have the driver publish it, or give the intrinsics with --camera."
        return Problem("no_camera_info", f"{image} needs a CameraInfo, and {cause}. {fix}", True)

    def _take_companions(self) -> None:
        for topic in self.choice.transforms:
            for data in self.subscriptions.take(topic):
                self._awaited.discard(topic.name)
                with suppress(PasserbyError):  # as tf2 passes over a transform that is none
                    self._assembler.add_transforms(deserialize(data, TF), is_static(topic))
        for laser in self.choice.lasers:
            for data in self.subscriptions.take(laser):
                self._take_scan(laser.name, data)
        if info := self.choice.camera_info:
            for data in self.subscriptions.take(info):
                self._awaited.discard(info.name)
                try:
                    self._assembler.add_camera_info(deserialize(data, CAMERA_INFO))
                    self.camera_info_error = None
                except PasserbyError as error:
                    self.camera_info_error = f"{info.name}: {error}"

    def _take_scan(self, topic: str, data: bytes) -> None:
        try:
            message = deserialize(data, SCAN)
            self._scans[topic] = self._assembler.add_scan(topic, message, time.time())
            self._bad_scans.pop(topic, None)
        except PasserbyError as error:
            self._bad_scans[topic] = f"{topic}: {error}"

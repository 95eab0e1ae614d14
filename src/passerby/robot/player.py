"""A recording, published as a live camera would publish it."""

import logging
import time
from collections.abc import Iterator
from dataclasses import replace

from passerby.errors import PasserbyError
from passerby.robot.bus import Bus, Delivery, Publisher
from passerby.ros.encoding import encode
from passerby.ros.messages import Message
from passerby.sensors.camera import Mount
from passerby.sensors.readings import Frame, Reading, Source

_log = logging.getLogger(__name__)
_USUAL_GAP_S, _LONGEST_GAP_S = 0.1, 1.0
_PATIENCE_S = 5.0  # for a subscriber, since a short recording is over before discovery is
_MATCHING_S = 0.3  # for the subscriber to match all topics, on its side too


class Player:
    """Stamps are the present time, so that a loop never sends the clock back."""

    def __init__(self, bus: Bus, mount: Mount | None) -> None:
        self._bus, self._mount = bus, mount
        self._publishers: dict[str, Publisher] = {}
        self._static: list[object] = []

    def __call__(self, source: Source, rate_hz: float | None, loop: bool) -> int:
        """Return how many readings were published."""
        due, previous, count = 0.0, None, 0
        for reading in map(self._mounted, _passes(source, loop)):
            if not count:
                self._await_subscriber(reading)
            gap = 1 / rate_hz if rate_hz else _gap(previous, reading.stamp)
            due = max(due + gap, time.monotonic())  # never a burst to catch up
            time.sleep(max(due - time.monotonic(), 0))
            for topic, message in encode(reading, time.time()).items():
                if topic != "/tf_static" or self._has_moved(message):
                    self._publisher(topic, message)(message)
            previous, count = reading.stamp, count + 1
        time.sleep(_MATCHING_S)  # for the last frame to be taken
        return count

    def _mounted(self, reading: Reading) -> Reading:
        if self._mount is None:
            return reading
        if not isinstance(reading, Frame) or reading.camera is None:
            raise PasserbyError("only an image with a camera has a mount. Give --mount to `run`.")
        return replace(reading, camera=replace(reading.camera, mount=self._mount))

    def _await_subscriber(self, first: Reading) -> None:
        messages = encode(first, time.time())
        *companions, topic = messages
        sensor = self._publisher(topic, messages[topic])
        for companion in companions:
            self._publisher(companion, messages[companion])
        _log.info(f"publishing {', '.join(messages)} on ROS domain {self._bus.domain_id}")
        deadline = time.monotonic() + _PATIENCE_S
        while not sensor.listeners:
            time.sleep(0.02)
            if time.monotonic() > deadline:
                _log.warning(f"nobody subscribes to {topic}. Is `passerby run` running?")
                return
        time.sleep(_MATCHING_S)

    def _publisher(self, topic: str, message: Message) -> Publisher:
        if topic not in self._publishers:
            latched = topic == "/tf_static"
            self._publishers[topic] = self._bus.publisher(
                topic, message.__msgtype__, Delivery(latched=latched), depth=1 if latched else 5
            )
        return self._publishers[topic]

    def _has_moved(self, static: Message) -> bool:
        links = [(t.header.frame_id, t.child_frame_id, t.transform) for t in static.transforms]
        moved, self._static = links != self._static, list(links)
        return moved


def _passes(source: Source, loop: bool) -> Iterator[Reading]:
    while True:
        empty = True
        for reading in source:
            empty = False
            yield reading
        if empty or not loop:
            return


def _gap(previous: float | None, stamp: float | None) -> float:
    if previous is None or stamp is None or stamp <= previous:
        return _USUAL_GAP_S
    return min(stamp - previous, _LONGEST_GAP_S)

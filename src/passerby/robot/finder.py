"""Which of the topics in sight to read."""

from collections.abc import Sequence
from contextlib import suppress

from passerby.errors import PasserbyError
from passerby.perception.problems import Problem
from passerby.robot.bus import Bus
from passerby.robot.subscriptions import Subscriptions
from passerby.ros.messages import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, SCAN, TF, deserialize
from passerby.ros.topics import (
    KINDS,
    Choice,
    Topic,
    best_fitting,
    choose,
    lasers_among,
    with_lasers,
)

_SETTLING_S = 0.1  # for the rest of a camera's topics to come into sight


class Finder:
    """Names mostly tell. Where they do not, one message of each image topic is looked at.

    A camera that is in use stays in use when a second one appears, though that is a `problem`.
    A laser leads only for as long as no camera has given a frame.
    """

    def __init__(
        self, bus: Bus, wanted: str | None, lasers: Sequence[str] | None, needs_camera_info: bool
    ) -> None:
        self._bus, self._wanted, self._needs_camera_info = bus, wanted, needs_camera_info
        self._wanted_lasers = lasers
        # A laser that has gone, or is named and has not come, is still missed.
        self._lasers = {Topic("/" + name.strip("/"), SCAN) for name in lasers or ()}
        self._had_camera = False
        self._probes = Subscriptions(bus)
        self._probed: list[Topic] = []
        self._seen: dict[tuple[str, str], Topic] = {}
        self._kept: str | None = None
        self._due: float | None = None
        self.choice: Choice | None = None
        self.problem: Problem | None = self._nothing_in_sight()

    @property
    def settling(self) -> bool:
        return self._due is not None

    def look(self, now: float, in_use: Topic | None) -> bool:
        """Tell whether the network has changed. `in_use` is the topic that has given frames."""
        self._had_camera |= in_use is not None and in_use.type != SCAN
        changed = self._bus.discover()
        for topic in self._probed:
            for data in self._probes.take(topic):
                with suppress(PasserbyError):
                    self._seen[topic.name, topic.type] = topic.seen(deserialize(data, topic.type))
                    changed = True
        if changed and self._due is None:
            self._due = now + _SETTLING_S
        if self._due is None or now < self._due:
            return False
        self._due = None
        self._choose(in_use)
        return True

    def _choose(self, in_use: Topic | None) -> None:
        topics = self._topics()
        others = [topic for topic in topics if topic.type != SCAN]
        self._lasers.update(lasers_among(topics, None))
        known = [*others, *self._lasers]
        self.choice = self.problem = None
        in_sight = [t for t in lasers_among(known, self._wanted_lasers) if t in topics]
        if in_sight and not (self._wanted or self._had_camera or best_fitting(others)):
            self.choice = choose(known, (in_use or in_sight[0]).name)
        else:
            self._choose_among(topics if self._wanted else others, in_use.name if in_use else None)
        if (
            self.choice is None and in_use and in_use in in_sight
        ):  # while the user chooses among cameras
            self.choice = choose(known, in_use.name)
        if self.choice:
            self.choice = with_lasers(self.choice, known, self._wanted_lasers)
        self._probe(others)

    def _choose_among(self, topics: list[Topic], in_use: str | None) -> None:
        try:
            self.choice = choose(topics, self._wanted or self._kept)
            if self._kept:
                choose(topics)  # raises for as long as the second camera is there
        except PasserbyError as error:
            sensors = any(topic.type in KINDS for topic in topics)
            message = f"{str(error).rstrip('.')}."
            self.problem = (
                Problem("no_topic", message, True) if sensors else self._nothing_in_sight()
            )
            if in_use in {topic.name for topic in topics}:
                self._kept = in_use
                self.choice = choose(topics, self._kept)

    def _probe(self, topics: list[Topic]) -> None:
        choice = self.choice
        unsure = (
            choice is None
            or (choice.kind == "scan" and not self._wanted)
            or (self._needs_camera_info and choice.kind == "depth" and not choice.camera_info)
        )
        unseen = [t for t in topics if (t.name, t.type) not in self._seen]
        self._probed = [t for t in unseen if unsure and t.type in (IMAGE, CAMERA_INFO)]
        self._probes.follow(self._probed)

    def _topics(self) -> list[Topic]:
        offered = {
            (offer.topic.removeprefix("rt"), offer.type)
            for offer in self._bus.offers.values()
            if offer.topic.startswith("rt/") and offer.type in (*KINDS, CAMERA_INFO, TF)
        }
        self._seen = {key: topic for key, topic in self._seen.items() if key in offered}
        topics = [self._seen.get(key) or Topic(*key) for key in offered]
        # image_transport offers every image in every compression, also those that cannot work.
        return [
            topic
            for topic in topics
            if topic.type != COMPRESSED_IMAGE
            or (topic.stream, IMAGE) not in offered
            or topic.name.strip("/") == (self._wanted or "").strip("/")
        ]

    def _nothing_in_sight(self) -> Problem:
        where = f"on ROS domain {self._bus.domain_id}"
        if self._bus.offers:
            scans = "" if self._had_camera or self._wanted_lasers == () else "a laser scan, "
            cause = f"nobody {where} publishes {scans}an image or a point cloud. Start the driver."
        else:
            cause = (
                f"no publisher is in sight {where}. Start the sensor's driver, and check that its "
                "ROS_DOMAIN_ID and discovery range are the same as here, that it uses DDS, "
                "and that a container has the host's network."
            )
        return Problem("no_publisher", cause, fatal=True)

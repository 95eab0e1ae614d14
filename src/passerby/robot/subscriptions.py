"""Subscriptions that ask for no more, and no less, than their publishers offer."""

from collections import defaultdict
from collections.abc import Iterable

from passerby.robot.bus import Bus, Delivery, Subscription
from passerby.ros.messages import CAMERA_INFO, TF
from passerby.ros.topics import Topic, is_static

_TF_DEPTH = 256  # every message counts, since each holds other joints


class Subscriptions:
    """Reliable where all publishers are, since a lost packet would otherwise cost a whole image."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._open: dict[str, dict[Delivery, Subscription]] = defaultdict(dict)

    def follow(self, topics: Iterable[Topic]) -> None:
        """Listen to these topics and to no others."""
        wanted = {topic.name: (topic, self._deliveries(topic)) for topic in topics}
        for name, subscriptions in self._open.items():
            for delivery in set(subscriptions) - (wanted[name][1] if name in wanted else set()):
                subscriptions.pop(delivery).close()
        for name, (topic, deliveries) in wanted.items():
            depth = _TF_DEPTH if topic.type == TF else 1
            for delivery in deliveries - set(self._open[name]):
                self._open[name][delivery] = self._bus.subscribe(name, topic.type, delivery, depth)

    def take(self, topic: Topic) -> list[bytes]:
        return [data for each in self._open[topic.name].values() for data in each.take()]

    def refused(self, topic: Topic) -> bool:
        return any(each.refused for each in self._open[topic.name].values())

    def best_effort(self, topic: Topic) -> bool:
        return any(not delivery.reliable for delivery in self._open[topic.name])

    @property
    def readers(self) -> list[object]:
        return [each.reader for by_delivery in self._open.values() for each in by_delivery.values()]

    def _deliveries(self, topic: Topic) -> set[Delivery]:
        """What was latched is asked for only where it stays true: an old image is of no use."""
        lasting = topic.type == CAMERA_INFO or is_static(topic)
        offered = {
            offer.delivery
            for offer in self._bus.offers.values()
            if (offer.topic, offer.type) == (f"rt{topic.name}", topic.type)
        }
        # Each is met as it is, since only a reliable reader is sent what was latched.
        latched = {delivery for delivery in offered if lasting and delivery.latched}
        if not (others := offered - latched):
            return latched
        return latched | {Delivery(reliable=all(delivery.reliable for delivery in others))}

"""What makes the node show in `ros2 node list` and `ros2 node info`."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from cyclonedds.idl import make_idl_struct, types
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.topic import Topic

from passerby.robot.bus import Bus
from passerby.robot.idl import dds_name

_TOPIC = "ros_discovery_info"
_NOT_ROS = b"passerby=1;"


class Announcer:
    """Ids have 24 bytes up to Humble and 16 since, and a short one can crash a Humble node.

    So nothing is said until ROS nodes are in sight, and short ids are used only if all of them give
    type hashes, which came with the same release.
    """

    def __init__(self, bus: Bus, name: str) -> None:
        self._bus, self._name = bus, name
        self._said: tuple[int, list[bytes], list[bytes]] | None = None
        self._writer: Any = None

    def __call__(self, readers: Iterable[Any], writers: Iterable[Any]) -> None:
        offers = self._bus.offers.values()
        peers = [o.user_data for o in offers if o.topic == _TOPIC and o.user_data != _NOT_ROS]
        if not peers:
            self._said = self._writer = None
            return
        size = 16 if all(b"typehash=" in peer for peer in peers) else 24
        news = size, [r.guid.bytes for r in readers], [w.guid.bytes for w in writers]
        if news == self._said:
            return
        gid, node, participant = _structs(size)
        if self._said is None or self._said[0] != size:
            qos = Qos(
                Policy.Reliability.Reliable(0),
                Policy.Durability.TransientLocal,
                Policy.Userdata(_NOT_ROS),
            )
            self._writer = None  # its topic must go before one of the other layout comes
            topic = Topic(self._bus.participant, _TOPIC, participant)
            self._writer = DataWriter(self._bus.participant, topic, qos)
        own, *ids = (
            [gid(guid.ljust(size, b"\0")) for guid in guids]
            for guids in ([self._bus.participant.guid.bytes], *news[1:])
        )
        self._writer.write(participant(*own, [node("/", self._name, *ids)]))
        self._said = news


@cache
def _structs(gid_size: int) -> tuple[Any, Any, Any]:
    def struct(name: str, **fields: object) -> Any:
        return make_idl_struct(name, dds_name(f"rmw_dds_common/msg/{name}"), fields)

    gid = struct("Gid", data=types.array[types.uint8, gid_size])
    text, gids = types.bounded_str[256], types.sequence[gid]
    node = struct(
        "NodeEntitiesInfo",
        node_namespace=text,
        node_name=text,
        reader_gid_seq=gids,
        writer_gid_seq=gids,
    )
    nodes = types.sequence[node]
    return gid, node, struct("ParticipantEntitiesInfo", gid=gid, node_entities_info_seq=nodes)

"""A participant in a ROS 2 network: its publishers, its subscriptions, and who else publishes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cyclonedds.builtin import BuiltinDataReader, BuiltinTopicDcpsPublication
from cyclonedds.core import DDSException, InstanceState, ReadCondition, WaitSet
from cyclonedds.core import SampleState as Samples
from cyclonedds.core import ViewState as Views
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

from passerby.errors import PasserbyError
from passerby.robot import network
from passerby.robot.idl import TopicTypes, ros_name
from passerby.ros.messages import Message, serialize, typestore

_ANY_SAMPLE = Samples.Any | Views.Any | InstanceState.Any
_BATCH = 256


@dataclass(frozen=True)
class Delivery:
    reliable: bool = True
    latched: bool = False  # "transient local": a late subscriber gets the last message

    def policies(self, depth: int, type_name: str) -> list[Any]:
        return [
            Policy.Reliability.Reliable(0) if self.reliable else Policy.Reliability.BestEffort,
            Policy.Durability.TransientLocal if self.latched else Policy.Durability.Volatile,
            Policy.History.KeepLast(depth),
            Policy.IgnoreLocal.Participant,
            # Since Iron, ROS warns of every endpoint that lacks this.
            Policy.Userdata(f"typehash={typestore().hash_rihs01(type_name)};".encode()),
        ]


@dataclass(frozen=True)
class Offer:
    """Somebody else's publisher. `topic` is DDS's name: `rt/tf` for ROS's `/tf`."""

    topic: str
    type: str
    delivery: Delivery
    user_data: bytes


class Publisher:
    def __init__(self, writer: Any) -> None:
        self.writer = writer

    def __call__(self, message: Message) -> None:
        self.writer.write(self.writer.data_type(serialize(message)))

    @property
    def listeners(self) -> int:
        return int(self.writer.get_publication_matched_status().current_count)


class Subscription:
    def __init__(self, reader: Any, waitset: Any) -> None:
        self.reader, self._waitset = reader, waitset
        self._unread = ReadCondition(reader, _ANY_SAMPLE)
        waitset.attach(self._unread)

    def take(self) -> list[bytes]:
        """The CDR bytes of what has come, oldest first."""
        return [sample.cdr for sample in self.reader.take(_BATCH) if sample.sample_info.valid_data]

    @property
    def refused(self) -> bool:
        """Whether all that was found is publishers whose QoS cannot be met."""
        refusals = self.reader.get_requested_incompatible_qos_status().total_count
        return bool(refusals and not self.reader.get_subscription_matched_status().current_count)

    def close(self) -> None:
        """cyclonedds deletes an entity with the last reference to it."""
        self._waitset.detach(self._unread)
        del self._unread, self.reader


class Bus:
    """Joins the domain that ROS's variables name. A process can join each domain once."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.domain_id = network.domain_id(environment)
        try:
            self._domain = Domain(self.domain_id, network.configuration(environment))
            self.participant = DomainParticipant(
                self.domain_id, Qos(Policy.Userdata(b"enclave=/;"))
            )
        except (DDSException, UnicodeEncodeError):
            raise PasserbyError(
                f"DDS cannot start on domain {self.domain_id}. "
                "Check CYCLONEDDS_URI and ROS_STATIC_PEERS, and that a network interface is up."
            ) from None
        self.offers: dict[object, Offer] = {}
        self._types = TopicTypes(typestore())
        self._waitset = WaitSet(self.participant)
        self._publications = BuiltinDataReader(self.participant, BuiltinTopicDcpsPublication)
        self._waitset.attach(ReadCondition(self._publications, _ANY_SAMPLE))

    def publisher(self, topic: str, type_name: str, delivery: Delivery, depth: int) -> Publisher:
        qos = Qos(*delivery.policies(depth, type_name), Policy.WriterDataLifecycle(False))
        return Publisher(DataWriter(self.participant, self._topic(topic, type_name), qos))

    def subscribe(self, topic: str, type_name: str, delivery: Delivery, depth: int) -> Subscription:
        """Only the newest `depth` messages wait to be taken."""
        qos = Qos(*delivery.policies(depth, type_name))
        reader = DataReader(self.participant, self._topic(topic, type_name), qos)
        return Subscription(reader, self._waitset)

    def wait(self, seconds: float) -> None:
        """Return as soon as there is something to take, or to discover."""
        self._waitset.wait(int(seconds * 1e9))

    def discover(self) -> bool:
        """Bring `offers` up to date, and tell whether any publisher came or went."""
        endpoints = self._publications.take(_BATCH)
        for endpoint in endpoints:
            if endpoint.sample_info.instance_state != InstanceState.Alive:
                self.offers.pop(endpoint.key, None)
            elif endpoint.participant_key != self.participant.guid:
                self.offers[endpoint.key] = _offer(endpoint)
        return bool(endpoints)

    def close(self) -> None:
        """Say goodbye, so that peers do not wait for a lease to run out."""
        self._domain.__del__()

    def _topic(self, topic: str, type_name: str) -> Any:
        return Topic(self.participant, f"rt{topic}", self._types[type_name])


def _offer(endpoint: Any) -> Offer:
    qos = endpoint.qos
    delivery = Delivery(
        reliable=isinstance(qos[Policy.Reliability.BestEffort], Policy.Reliability.Reliable),
        latched=qos[Policy.Durability.Volatile] not in (None, Policy.Durability.Volatile),
    )
    user_data = qos[Policy.Userdata].data if Policy.Userdata in qos else b""
    return Offer(endpoint.topic_name, ros_name(endpoint.type_name), delivery, user_data)

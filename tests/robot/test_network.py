"""ROS's variables, and how the node shows itself. Every participant is bound to loopback."""

import struct
from contextlib import closing
from xml.etree import ElementTree

import pytest
from cyclonedds.idl import make_idl_struct, types
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

from passerby.errors import PasserbyError
from passerby.robot.bus import Bus
from passerby.robot.network import configuration, domain_id

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
ON_LOOPBACK = '<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces></General>'


@pytest.mark.parametrize(
    ("variables", "multicast", "peers", "loopback"),
    [
        ({}, True, ["a", 'b"<'], False),
        ({"ROS_LOCALHOST_ONLY": "0", RANGE: "SUBNET"}, True, ["a", 'b"<'], False),
        ({"ROS_LOCALHOST_ONLY": "1", RANGE: "SUBNET"}, False, ["127.0.0.1"], True),
        ({RANGE: "LOCALHOST"}, False, ["127.0.0.1", "a", 'b"<'], False),
        ({RANGE: "subnet"}, False, ["127.0.0.1", "a", 'b"<'], False),
        ({RANGE: "OFF"}, False, [], False),
        ({RANGE: "SYSTEM_DEFAULT"}, True, [], False),
    ],
)
def test_discovery_reaches_as_far_as_in_ros(variables, multicast, peers, loopback):
    environment = variables | {"ROS_STATIC_PEERS": 'a; b"<;', "CYCLONEDDS_URI": "file:///mine.xml"}
    ours, _, theirs = configuration(environment).rpartition(",")
    tree = ElementTree.fromstring(ours)
    assert theirs == "file:///mine.xml"
    assert (tree.findtext(".//AllowMulticast") != "false") == multicast
    assert [peer.get("address") for peer in tree.iter("Peer")] == peers
    assert (tree.find(".//NetworkInterface") is not None) == loopback


@pytest.mark.parametrize("text", ["-1", "233", "robot", "1.5"])
def test_a_bad_domain_is_refused(text):
    with pytest.raises(PasserbyError, match="ROS_DOMAIN_ID"):
        domain_id({"ROS_DOMAIN_ID": text})


@pytest.mark.parametrize("reach", ["LOCALHOST", "OFF"])
def test_cyclone_takes_the_configuration_on_the_last_domain(reach):
    with closing(Bus({RANGE: reach, "ROS_DOMAIN_ID": "232", "CYCLONEDDS_URI": ON_LOOPBACK})) as bus:
        assert bus.participant.domain_id == 232


def test_a_broken_cyclonedds_uri_is_named():
    with pytest.raises(PasserbyError, match="CYCLONEDDS_URI"):
        Bus({"ROS_LOCALHOST_ONLY": "1", "ROS_DOMAIN_ID": "231", "CYCLONEDDS_URI": "<Nonsense/>"})


@pytest.mark.parametrize(("user_data", "id_size"), [(b"", 24), (b"typehash=RIHS01_00;", 16)])
def test_it_announces_itself_in_the_layout_of_the_ros_in_sight(rig, user_data, id_size):
    name = "rmw_dds_common::msg::dds_::ParticipantEntitiesInfo_"
    info = make_idl_struct("Info", name, {"first": types.uint8})
    info.deserialize = lambda data: type("Sample", (), {"data": data[4:]})()
    topic = Topic(rig.bus.participant, "ros_discovery_info", info)
    latched = Policy.Reliability.Reliable(0), Policy.Durability.TransientLocal
    reader = DataReader(rig.bus.participant, topic, Qos(*latched))
    marks = [Policy.Userdata(user_data)] if user_data else []
    _ros_node = DataWriter(rig.bus.participant, topic, Qos(*latched, *marks))
    rig.start("run", "--name", "greeter")
    (sample,) = rig.until(reader.take)
    # One node, in "/", with no readers as yet and five writers.
    node = struct.pack("<II4sI8sII", 1, 2, b"/", 8, b"greeter", 0, 5)
    assert sample.data[id_size:].startswith(node)
    assert len(sample.data) == 6 * id_size + len(node)

"""What a subscriber that comes late gets from publishers in another process, on loopback."""

import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest

from passerby.robot.bus import Bus
from passerby.robot.subscriptions import Subscriptions
from passerby.ros.messages import CAMERA_INFO, TF, deserialize
from passerby.ros.topics import Topic
from robot.rig import PATIENCE_S, loopback_environment

# One publisher has latched its only message. Another, with the given QoS, stays silent.
PUBLISHERS = """
import os, sys
from passerby.robot.bus import Bus, Delivery
from passerby.ros.messages import make

topic, kind, reliable, latched = sys.argv[1:]
bus = Bus(os.environ)
publish = bus.publisher(topic, kind, Delivery(latched=True), 1)
other = bus.publisher(topic, kind, Delivery(reliable == "True", latched == "True"), 1)
publish(make(kind))
print(flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize(
    ("topic", "reliable", "latched"),
    [
        (Topic("/tf_static", TF), False, True),
        (Topic("/depth/camera_info", CAMERA_INFO), False, True),
        (Topic("/depth/camera_info", CAMERA_INFO), False, False),
    ],
)
def test_a_latched_message_comes_whatever_others_offer(tmp_path, topic, reliable, latched):
    with ExitStack() as stack:
        environment = loopback_environment(stack, tmp_path)
        arguments = map(str, (topic.name, topic.type, reliable, latched))
        command, pipe = [sys.executable, "-c", PUBLISHERS, *arguments], subprocess.PIPE
        publishers = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe)
        assert stack.enter_context(publishers).stdout.readline()
        bus = stack.enter_context(closing(Bus(environment)))
        subscriptions, deadline = Subscriptions(bus), time.monotonic() + PATIENCE_S

        def wait():
            assert time.monotonic() < deadline
            bus.wait(0.05)
            bus.discover()

        while len(bus.offers) < 2:
            wait()
        subscriptions.follow([topic])
        while not (taken := subscriptions.take(topic)):
            wait()
        assert deserialize(taken[0], topic.type).__msgtype__ == topic.type

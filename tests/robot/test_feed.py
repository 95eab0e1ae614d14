"""What goes with a frame, on a clock and in an order of arrival that the test sets."""

from collections import defaultdict

import pytest

from passerby.robot.feed import Feed
from passerby.ros.encoding import encode
from passerby.ros.messages import serialize
from passerby.ros.topics import Topic, choose
from robot.rig import IMAGE_TOPIC, INFO_TOPIC


class Inbox:
    """Stands in for the subscriptions."""

    def __init__(self, messages):
        self.messages, self._waiting = messages, defaultdict(list)
        self.after_a_look = lambda topic: None

    def deliver(self, *topics):
        for topic in topics:
            self._waiting[topic].append(serialize(self.messages[topic]))

    def follow(self, topics):
        pass

    def take(self, topic):
        taken = self._waiting.pop(topic.name, [])
        self.after_a_look(topic.name)
        return taken


@pytest.fixture
def inbox(frames):
    return Inbox(encode(frames[0], 1.0))


@pytest.fixture
def feed(inbox, monkeypatch):
    monkeypatch.setattr("passerby.robot.feed.Subscriptions", lambda bus: inbox)
    topics = [Topic(name, message.__msgtype__) for name, message in inbox.messages.items()]
    return Feed(None, choose(topics), None, now=0)


def is_whole(frame):
    return frame.camera is not None and frame.placement.to_base is not None


def test_the_first_image_waits_for_its_camera_info_and_tf(feed, inbox):
    for now, topic in [(0.1, IMAGE_TOPIC), (0.2, INFO_TOPIC)]:
        inbox.deliver(topic)
        assert feed.take(now) is None
    inbox.deliver("/tf_static")
    assert is_whole(feed.take(0.3)[1])


def test_it_does_without_them_in_the_end(feed, inbox):
    inbox.deliver(IMAGE_TOPIC)
    assert not is_whole(feed.take(1)[1])


@pytest.mark.parametrize("moment", ["/tf_static", INFO_TOPIC, IMAGE_TOPIC])
def test_what_came_before_an_image_goes_with_it_wherever_the_node_was_held_up(feed, inbox, moment):
    inbox.after_a_look = lambda topic: topic == moment and inbox.deliver(*inbox.messages)
    _, frame = feed.take(1) or feed.take(1)
    assert is_whole(frame)

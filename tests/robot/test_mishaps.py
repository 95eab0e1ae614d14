"""What the node outlives, and what it says meanwhile, over real DDS."""

import os
import signal
from dataclasses import replace
from itertools import cycle, groupby

import numpy as np
from cyclonedds.idl import make_idl_struct, types
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.topic import Topic
from support import EXAMPLE

from passerby.ros.encoding import encode
from passerby.ros.messages import IMAGE
from robot.rig import (
    ERROR,
    IMAGE_TOPIC,
    OK,
    assert_same,
    on_floor,
    optical_to_floor,
    values,
)


def halved(frame):
    camera = frame.camera
    lens = {"fx": camera.fx / 2, "fy": camera.fy / 2, "cx": camera.cx / 2, "cy": camera.cy / 2}
    camera = replace(camera, width=camera.width // 2, height=camera.height // 2, **lens)
    return replace(frame, depth=frame.depth[::2, ::2], camera=camera)


def test_from_no_camera_through_a_restart_to_sigterm(rig, frames, expected):
    rig.await_health(1, "down")
    node = rig.start("run", "--no-track")
    assert "ROS_DOMAIN_ID" in rig.diagnosis(ERROR, "no_publisher").message
    rig.await_health(3, "waiting")

    camera = rig.start("play", EXAMPLE, "--loop")
    rig.diagnosis(OK)
    rig.await_health(0, "working")
    camera.terminate()
    assert camera.wait() == 0
    rig.diagnosis(ERROR, "no_publisher")
    rig.await_health(3, "waiting")

    smaller = halved(frames[0])  # and best-effort now, and with a clock that is years behind
    found = on_floor(
        rig.answer(encode(smaller, 5.0), False), optical_to_floor(smaller.camera.mount)
    )
    nearest = min(person["box"]["center"] for person in expected[0])
    assert min(np.linalg.norm(pose[:3, 3] - nearest) for _, _, pose, _ in found) < 0.15

    node.terminate()
    assert node.wait() == 0
    rig.await_health(1, "down")
    assert "Traceback" not in rig.log.read_text()


def test_what_cannot_be_seen_is_never_answered_with_nobody(rig, frames, expected):
    rig.start("run", "--no-track")
    rig.await_tf(map(rig.messages, frames))
    last_good = rig.answer(rig.messages(frames[0]))

    def cut_short():
        messages = rig.messages(frames[0])
        messages[IMAGE_TOPIC].data = messages[IMAGE_TOPIC].data[:1000]
        rig.send(messages)

    assert "1000 bytes" in rig.diagnosis(ERROR, "bad_message", cut_short).message
    covered = replace(frames[0], depth=np.zeros_like(frames[0].depth))

    def cover():
        rig.send(rig.messages(covered))

    def markers_are_cleared():
        arrays = rig.heard["/passerby/markers"]
        return arrays and [marker.action for marker in arrays[-1].markers] == [3]

    assert values(rig.diagnosis(ERROR, "blind", cover))["state"] == "blind"
    rig.await_health(4, "blind", cover)
    rig.until(markers_are_cleared, cover)

    junk = make_idl_struct("Junk", "sensor_msgs::msg::dds_::Image_", {"only": types.int32})
    topic = Topic(rig.bus.participant, f"rt{IMAGE_TOPIC}", junk)
    writer = DataWriter(rig.bus.participant, topic)
    rig.until(writer.get_matched_subscriptions)
    writer.write(junk(1))

    answer = rig.answer(rig.messages(frames[1]))
    stamps = [stamp for stamp, _ in groupby(message.header.stamp for message in rig.detections)]
    assert stamps[-2:] == [last_good.header.stamp, answer.header.stamp]
    assert_same(on_floor(answer, optical_to_floor(frames[1].camera.mount)), expected[1])
    rig.diagnosis(ERROR, "frozen", lambda: [rig.send(rig.messages(frames[1])) for _ in range(5)])


def test_after_a_hold_up_it_takes_the_newest_frame(rig, frames):
    node = rig.start("run")
    first = rig.answer(rig.messages(frames[0]))
    node.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, node.pid, os.WSTOPPED)
    backlog = [rig.messages(frame) for frame, _ in zip(cycle(frames), range(40))]
    for messages in backlog:
        rig.send(messages)
    node.send_signal(signal.SIGCONT)
    rig.answer(backlog[-1])
    answered = groupby(m.header for m in rig.detections if m.header != first.header)
    assert len(list(answered)) < len(backlog) / 2


def test_a_qos_that_cannot_be_met_is_named(rig):
    topic = rig.publisher(IMAGE_TOPIC, IMAGE).writer.topic
    exclusive = DataWriter(rig.bus.participant, topic, Qos(Policy.Ownership.Exclusive))
    del rig.publishers[IMAGE_TOPIC]
    rig.start("run")
    assert IMAGE_TOPIC in rig.diagnosis(ERROR, "qos_mismatch").message
    assert not exclusive.get_matched_subscriptions()

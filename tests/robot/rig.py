"""A node in its own process, and the rest of a robot around it, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from passerby.robot.bus import Bus, Delivery
from passerby.ros.encoding import encode
from passerby.ros.messages import DETECTIONS, DIAGNOSTICS, MARKERS, TF, deserialize

PASSERBY = str(Path(sys.executable).with_name("passerby"))
IMAGE_TOPIC, INFO_TOPIC = "/camera/depth/image_raw", "/camera/depth/camera_info"
OK, WARNING, ERROR = range(3)
PATIENCE_S = 60
# Endpoints are discovered in order, so once the last is heard, the others are matched too.
_OUTPUTS = {
    "/passerby/detections": DETECTIONS,
    "/passerby/markers": MARKERS,
    "/tf": TF,
    "/diagnostics": DIAGNOSTICS,
}


def claim_domain(stack):
    """One that no other test on this machine has, for as long as `stack` lasts."""
    claim = stack.enter_context(socket.socket(socket.AF_UNIX))
    for domain in range(101, 60, -1):  # higher ones' ports are among those that Linux hands out
        try:
            claim.bind(f"\0passerby-test-domain-{domain}")
        except OSError:
            continue
        return domain
    raise RuntimeError("no free domain")


def loopback_environment(stack, folder):
    ours = {k: v for k, v in os.environ.items() if not k.startswith(("ROS_", "CYCLONEDDS_URI"))}
    return ours | {
        "ROS_LOCALHOST_ONLY": "1",
        "ROS_DOMAIN_ID": str(claim_domain(stack)),
        "PASSERBY_HEARTBEAT": str(folder / "heartbeat.json"),
    }


class Rig(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.environment = loopback_environment(self, folder)
        self.log = folder / "log"
        self.bus = self.enter_context(closing(Bus(self.environment)))
        self.publishers, self.heard = {}, defaultdict(list)
        self._ears = {
            t: self.bus.subscribe(t, kind, Delivery(), 100) for t, kind in _OUTPUTS.items()
        }
        self._stamp = 1.7e9

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [PASSERBY, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.environment, stderr=log)
        self.callback(process.wait)
        self.callback(process.terminate)
        self.callback(process.send_signal, signal.SIGCONT)
        return process

    def command(self, *arguments, **environment):
        return subprocess.run(
            [PASSERBY, *map(str, arguments)],
            env=self.environment | environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )

    def messages(self, reading):
        """With a stamp of their own."""
        self._stamp += 0.1
        return encode(reading, self._stamp)

    def publisher(self, topic, type_name, reliable=True):
        if topic not in self.publishers:
            latched = topic == "/tf_static"
            delivery = Delivery(reliable or latched, latched)
            self.publishers[topic] = self.bus.publisher(topic, type_name, delivery, 1)
        return self.publishers[topic]

    def send(self, messages, reliable=True):
        for topic, message in messages.items():
            self.publisher(topic, message.__msgtype__, reliable)(message)

    def until(self, condition, meanwhile=lambda: None, every_s=0.2):
        """Listen until `condition` gives something, and return that."""
        deadline, due = time.monotonic() + PATIENCE_S, 0
        while not (result := condition()):
            assert time.monotonic() < deadline, self.log.read_text()
            if time.monotonic() > due:
                meanwhile()
                due = time.monotonic() + every_s
            self.bus.wait(0.02)
            self.bus.discover()
            for topic, ear in self._ears.items():
                self.heard[topic] += [deserialize(data, _OUTPUTS[topic]) for data in ear.take()]
        return result

    def answer(self, messages, reliable=True):
        """Send the messages until there are detections with their stamp."""
        stamp = [*messages.values()][-1].header.stamp
        return self.until(
            lambda: next((m for m in self.detections if m.header.stamp == stamp), None),
            lambda: self.send(messages, reliable),
            every_s=0.5,
        )

    def diagnosis(self, level, code="", meanwhile=lambda: None, **parts):
        """Wait for a new status of this level that names this problem, and whose values hold
        these `parts`."""

        def found():
            for message in self.heard.pop("/diagnostics", []):
                (status,) = message.status
                said = values(status)
                fits = status.level == level and code in said["problems"].split(", ")
                if fits and all(part in said[key] for key, part in parts.items()):
                    return status

        self.heard.pop("/diagnostics", None)
        return self.until(found, meanwhile)

    def await_tf(self, stream, reliable=True):
        """Until TF has reached it, the node fits the floor, and its answers differ a little."""
        endless = cycle(stream)  # one frame over and over would count as a frozen camera

        def has_tf():
            statuses = (message.status[0] for message in self.heard["/diagnostics"])
            return any("(tf)" in values(status)["mount"] for status in statuses)

        self.until(has_tf, lambda: self.send(next(endless), reliable))

    def await_listeners(self):
        """On every topic that has been sent."""
        self.until(lambda: all(each.listeners for each in self.publishers.values()))

    def await_health(self, status, state, meanwhile=lambda: None):
        def says_so():
            done = self.command("health")
            return (done.returncode, done.stdout.partition(":")[0]) == (status, state)

        self.until(says_so, meanwhile)

    @property
    def detections(self):
        return self.heard["/passerby/detections"]


def values(status):
    return {value.key: value.value for value in status.values}


def matrix(position, quaternion):
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = Rotation.from_quat(quaternion).as_matrix(), position
    return result


def pose_matrix(shift, turn):
    return matrix((shift.x, shift.y, shift.z), (turn.x, turn.y, turn.z, turn.w))


def optical_to_floor(mount):
    """From the documented formula, and not from the code under test."""
    turn = Rotation.from_euler("YX", [mount.pitch_deg, mount.roll_deg], degrees=True)
    body = Rotation.from_matrix([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
    return matrix((0, 0, mount.height_m), (turn * body).as_quat())


def assert_same(found, expected):
    """`found` is (posture, score, the box's pose on the floor, size); `expected` is `detect`'s."""
    assert [posture for posture, *_ in found] == [person["posture"] for person in expected]
    for (_, score, pose, size), person in zip(found, expected, strict=True):
        box = person["box"]
        yaw = Rotation.from_euler("z", box["yaw_deg"], degrees=True).as_matrix()
        np.testing.assert_allclose(score, person["score"], atol=1e-6)
        np.testing.assert_allclose(pose[:3, 3], box["center"], atol=6e-4)  # detect rounds
        np.testing.assert_allclose(pose[:3, :3], yaw, atol=1e-3)
        np.testing.assert_allclose(size, box["size"], atol=6e-4)


def detect(*arguments):
    """Each frame's people, as `passerby detect` prints them."""
    lines = subprocess.check_output([PASSERBY, "detect", *map(str, arguments)], text=True)
    return [json.loads(line)["people"] for line in lines.splitlines()]


def on_floor(message, to_floor):
    return [
        (
            each.results[0].hypothesis.class_id,
            each.results[0].hypothesis.score,
            to_floor @ pose_matrix(each.bbox.center.position, each.bbox.center.orientation),
            (each.bbox.size.x, each.bbox.size.y, each.bbox.size.z),
        )
        for each in message.detections
    ]

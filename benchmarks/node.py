"""Time `passerby run` from outside, on one core, over DDS on loopback.

    python benchmarks/node.py [RECORDING] [--memory]

It exits with 1 if a budget is missed. A frame arrives when the camera's write returns, and is
published at the time that DDS puts on its detections.
"""

import argparse
import os
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from passerby import Detector, Frame
from passerby.recordings.opening import open_source
from passerby.robot.bus import Bus, Delivery
from passerby.ros.encoding import encode
from passerby.ros.messages import DETECTIONS, MARKERS, serialize
from passerby.sensors.pose import Pose

LATENCY_MS, LAG_MS, START_S, MEMORY_MB, GROWTH_MB = 10, 50, 1.5, 200, 2
FRAMES_FOR_MEMORY = 50_000
ENVIRONMENT = {"ROS_LOCALHOST_ONLY": "1", "ROS_DOMAIN_ID": "59", "CYCLONEDDS_URI": ""}
STAMP = struct.Struct("<iI")


class Robot:
    """A best-effort camera with odometry, and a listener to the detections and the markers."""

    def __init__(self, bus, frames):
        self._bus, self._writers, self._frames = bus, {}, []
        for frame in frames:
            if isinstance(frame, Frame):
                frame = replace(frame, odometry=Pose(0, 0, 0))
            messages = encode(frame, 1)
            for topic, message in messages.items():
                static = topic == "/tf_static"
                if topic not in self._writers:
                    delivery = Delivery(reliable=static, latched=static)
                    self._writers[topic] = bus.publisher(topic, message.__msgtype__, delivery, 1)
                if static:
                    self._writers[topic](message)
            self._frames.append({t: bytearray(serialize(m)) for t, m in messages.items()})
        self._next = cycle(self._frames)
        self._detections = bus.subscribe("/passerby/detections", DETECTIONS, Delivery(), 256).reader
        self._markers = bus.subscribe("/passerby/markers", MARKERS, Delivery(), 1)
        self._writes = {}

    def send(self):
        stamp = time.time_ns()
        for topic, data in next(self._next).items():
            if topic != "/tf_static":
                STAMP.pack_into(data, 8 if topic == "/tf" else 4, *divmod(stamp, 10**9))
                writer = self._writers[topic].writer
                writer.write(writer.data_type(data))
        self._writes[stamp] = time.time_ns()

    def answers(self, wait_s):
        """For each: the milliseconds since its frame arrived, and since that began to be sent."""
        self._bus.wait(wait_s)
        self._bus.discover()
        self._markers.take()
        for sample in self._detections.take(256):
            if sample.sample_info.valid_data:
                seconds, nanoseconds = STAMP.unpack_from(sample.cdr, 4)
                stamp, published = (
                    seconds * 10**9 + nanoseconds,
                    sample.sample_info.source_timestamp,
                )
                yield (published - self._writes.pop(stamp)) / 1e6, (published - stamp) / 1e6

    def stream(self, rate_hz, seconds):
        start, answers = time.monotonic(), []
        for number in range(1, round(rate_hz * seconds) + 1):
            self.send()
            while (left := start + number / rate_hz - time.monotonic()) > 0:
                answers += self.answers(left)
        time.sleep(0.2)
        return np.array([*answers, *self.answers(0)])

    def exchange(self, patience_s):
        """Send frames until one is answered."""
        for _ in range(round(30 / patience_s)):
            self.send()
            deadline = time.monotonic() + patience_s
            while (left := deadline - time.monotonic()) > 0:
                if list(self.answers(left)):
                    return
        sys.exit("The node does not answer.")


def spread(milliseconds):
    return "median {:.1f}, 99% {:.1f}, most {:.1f} ms".format(
        *np.percentile(milliseconds, [50, 99, 100])
    )


def memory_mb(process, field):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def detector_alone(frames, seconds):
    """At the camera's pace too, since a core that has rested is slower."""
    detect, milliseconds = Detector(frames[0].camera), []
    for frame in islice(cycle(frames), 30 * seconds):
        start = time.perf_counter()
        detect(frame.depth)
        milliseconds.append(1000 * (time.perf_counter() - start))
        time.sleep(max(1 / 30 - milliseconds[-1] / 1000, 0))
    return milliseconds


def speed(robot, frames, start_s):
    print(f"First detection: {start_s:.2f} s after the process started")
    robot.stream(30, 1)
    steady = robot.stream(30, 30)
    print(f"30 Hz: {len(steady)} of 900 answered; from arrival {spread(steady[:, 0])}")
    print(f"    with the sending: {spread(steady[:, 1])}")
    print(f"    the detector alone: {spread(detector_alone(frames, 10))}")
    flood = robot.stream(300, 10)[:, 0]
    early, *_, late = map(np.median, np.array_split(flood, 10))
    print(f"300 Hz: {len(flood)} of 3000 answered; from arrival {spread(flood)}")
    print(f"    median of the first second {early:.1f} ms, and of the last {late:.1f} ms")
    return {
        "start": start_s <= START_S,
        "latency": np.percentile(steady[:, 0], 99) <= LATENCY_MS,
        "lag": np.percentile(flood, 99) <= LAG_MS,
    }


def memory(robot, node):
    sizes = []
    for number in range(1, FRAMES_FOR_MEMORY + 1):
        robot.exchange(1)
        if number % 5000 == 0:
            sizes.append(memory_mb(node, "VmRSS"))
            print(f"{number} frames: {sizes[-1]:.1f} MB", flush=True)
    return {"growth": sizes[-1] - sizes[0] <= GROWTH_MB}


@contextmanager
def started(frames):
    """A robot, the node on a core of its own, and the seconds until that first answered."""
    *others, core = cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, others or [core])
    command = ["taskset", "-c", str(core), Path(sys.executable).with_name("passerby"), "run"]
    with closing(Bus(ENVIRONMENT)) as bus, tempfile.TemporaryDirectory() as folder:
        robot = Robot(bus, frames)
        environment = {**os.environ, **ENVIRONMENT, "PASSERBY_HEARTBEAT": f"{folder}/heartbeat"}
        start = time.monotonic()
        with subprocess.Popen(command, env=environment) as node:
            try:
                robot.exchange(1 / 30)
                yield robot, node, time.monotonic() - start
            finally:
                node.terminate()
                os.sched_setaffinity(0, cores)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    example = Path(__file__).parents[1] / "examples/supermarket"
    parser.add_argument("recording", type=Path, nargs="?", default=example, help="with a mount")
    parser.add_argument("--memory", action="store_true", help=f"over {FRAMES_FOR_MEMORY} frames")
    options = parser.parse_args()
    frames = list(islice(open_source(options.recording), 100))
    with started(frames) as (robot, node, start_s):
        met = memory(robot, node) if options.memory else speed(robot, frames, start_s)
        print(f"Memory: {(peak := memory_mb(node, 'VmHWM')):.0f} MB at most")
    if missed := [name for name, ok in (met | {"memory": peak <= MEMORY_MB}).items() if not ok]:
        sys.exit(f"Missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()

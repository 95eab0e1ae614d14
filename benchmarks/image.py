"""The image's size, and the time from the start of the node's process to its first detection.

    python benchmarks/image.py [IMAGE]

A camera and a listener are already on a private network when the node starts. The floor is a
process that only imports NumPy, onnxruntime and DDS.
"""

import os
import secrets
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from passerby.release.service import CONFINEMENT

ROUNDS = 7
MAX_ADDED_MB, MAX_START_S = 200, 1.5


def docker(*arguments):
    return subprocess.check_output(["docker", *arguments], text=True).strip()


def added_mb(image):
    """The Dockerfile's last stage makes five layers."""
    sizes = docker("history", "--human=false", "--format={{.Size}}", image).split()
    return sum([int(size) for size in sizes if int(size)][:5]) / 1e6


def start_times(image):
    name = f"passerby-benchmark-{secrets.token_hex(4)}"
    example = Path(__file__).resolve().parents[1] / "examples/supermarket"
    on_network = ["run", "--pull=never", f"--network={name}", "--no-healthcheck", *CONFINEMENT]
    with ExitStack() as cleanup:
        docker("network", "create", "--internal", name)
        cleanup.callback(docker, "network", "rm", name)
        camera = docker(
            *[*on_network, "--detach", f"--volume={example}:/recording:ro", image],
            *["play", "/recording", "--loop", "--rate=30"],
        )
        cleanup.callback(docker, "rm", "--force", camera)
        address = "--format={{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}"
        peers = f"--env=ROS_STATIC_PEERS={docker('inspect', address, camera)}"  # no multicast here
        rows = docker(
            *[*on_network, "--rm", f"--volume={Path(__file__).resolve()}:/benchmark.py:ro"],
            *[peers, "--entrypoint=python3", image, "/benchmark.py", "--inside"],
        )
    return zip(*(map(float, row.split()) for row in rows.splitlines()), strict=True)


def measure_inside():
    from passerby.robot.bus import Bus, Delivery
    from passerby.ros.messages import DETECTIONS

    with closing(Bus(os.environ)) as bus:
        detections = bus.subscribe("/passerby/detections", DETECTIONS, Delivery(), depth=1)
        time.sleep(3)  # for the camera to start
        for _ in range(ROUNDS):
            start = time.perf_counter()
            subprocess.check_call(["python3", "-c", "import numpy, onnxruntime, cyclonedds.domain"])
            floor = time.perf_counter() - start
            detections.take()
            start = time.perf_counter()
            with subprocess.Popen(["passerby", "run"], stderr=subprocess.DEVNULL) as node:
                while not detections.take():
                    if time.perf_counter() - start > 20:
                        node.kill()
                        sys.exit("The node published nothing in 20 s.")
                    time.sleep(0.002)
                print(time.perf_counter() - start, floor)
                node.terminate()


def main(image="passerby:latest"):
    added = added_mb(image)
    first, floor = start_times(image)
    print(f"added to the base: {added:.0f} MB (at most {MAX_ADDED_MB})")
    print(
        f"first detection: median {statistics.median(first):.2f} s, "
        f"slowest of {ROUNDS} {max(first):.2f} s (at most {MAX_START_S})"
    )
    print(f"importing the libraries alone: median {statistics.median(floor):.2f} s")
    return added > MAX_ADDED_MB or max(first) > MAX_START_S


if __name__ == "__main__":
    sys.exit(measure_inside() if "--inside" in sys.argv else main(*sys.argv[1:]))

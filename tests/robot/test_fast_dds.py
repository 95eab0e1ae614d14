"""The node against another implementation of DDS, which has its own statement of the messages."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from containers import docker, first_addresses, run, unique_name
from scipy.spatial.transform import Rotation
from support import EXAMPLE, ROOT

from passerby.recordings.opening import open_source
from robot.rig import PATIENCE_S, assert_same, detect, matrix, optical_to_floor

pytestmark = pytest.mark.system
FIRST_SECOND, NANOSECONDS = 1_700_000_000, 123_456_789


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    run(ROOT / "scripts/apt-install", "g++", "libfastrtps-dev", "libfastcdr-dev", "libtinyxml2-dev")
    program = tmp_path_factory.mktemp("peer") / "peer"
    source = Path(__file__).with_name("peer.cpp")
    run("g++", "-std=c++17", source, "-o", program, "-lfastrtps", "-lfastcdr")
    return program


@pytest.fixture(params=["simulated", "real"])
def recording(request):
    if request.param == "simulated":
        return EXAMPLE
    return request.getfixturevalue("real_data") / "depth" / "ist-lab2-door"


def converse(command, recording):
    """Have the peer send the recording, and check all that it decodes."""
    frames = list(open_source(recording))
    camera = frames[0].camera
    assert camera.depth_unit_m == 0.001
    to_floor = optical_to_floor(camera.mount)
    pose = *to_floor[:3, 3], *Rotation.from_matrix(to_floor[:3, :3]).as_quat()
    lens = camera.width, camera.height, camera.fx, camera.fy, camera.cx, camera.cy
    numbers = len(frames), *lens, len(camera.distortion), *camera.distortion, *pose
    pixels = b"".join(frame.depth.astype("<u2").tobytes() for frame in frames)
    done = subprocess.run(
        list(map(str, command)),
        input=" ".join(map(str, numbers)).encode() + b"\n" + pixels,
        capture_output=True,
        timeout=600,  # the peer has deadlines of its own, and says what it missed
    )
    assert done.returncode == 0, (done.stdout[-2000:], done.stderr)
    heard = [
        json.loads(text, strict=False)
        for text in re.findall(rb'(?s)\{".*?"kind":"\w+"\}', done.stdout)
    ]
    assert all(message["unread"] < 4 for message in heard)  # only padding

    answers = {tuple(m["stamp"]): m for m in heard if m["kind"] == "detections"}
    expected = detect(recording)
    assert any(expected)
    for index, people in enumerate(expected):
        answer = answers[FIRST_SECOND + index, NANOSECONDS]
        assert answer["frame_id"] == "head_optical"
        assert_same([_on_floor(each, to_floor) for each in answer["detections"]], people)

    *_, drawn = (message["markers"] for message in heard if message["kind"] == "markers")
    assert drawn[0]["stamp"] == [FIRST_SECOND + len(frames) - 1, NANOSECONDS]
    labels = [marker["text"] for marker in drawn if marker["ns"] == "labels"]
    assert labels == [person["posture"] for person in expected[-1]]
    *_, (status,) = (message["status"] for message in heard if message["kind"] == "diagnostics")
    assert {"key": "state", "value": "working", "index": 0} in status["values"]


def _on_floor(detection, to_floor):
    (result,), center = detection["results"], detection["center"]
    assert result["pose"] == center
    pose = to_floor @ matrix(center[:3], center[3:])
    return result["class_id"], *result["score"], pose, detection["size"]


@pytest.mark.parametrize("reliability", ["reliable", "best-effort"])
def test_on_loopback(rig, peer, reliability):
    rig.start("run", "--no-track")
    converse([peer, rig.bus.domain_id, reliability, "loopback"], EXAMPLE)


def test_the_container_on_a_network_of_its_own(image, base_image, network, peer, recording):
    node = unique_name()
    confined = "--network", network, "--read-only", "--tmpfs", "/tmp", "--cap-drop", "ALL"
    peers = f"--env=ROS_STATIC_PEERS={';'.join(first_addresses(network))}"  # it has no multicast
    docker("run", "--detach", "--name", node, *confined, peers, image, "run", "--no-track")

    # The peer brings this machine's libraries and their loader, whatever the base has.
    libraries = re.findall(r"(/\S+) \(0x", run("ldd", peer))
    files = {f"/peer/{Path(path).name}": Path(path).resolve() for path in [peer, *libraries]}
    mounts = [f"--volume={outside}:{inside}:ro" for inside, outside in files.items()]
    (loader,) = (inside for inside in files if "/ld-linux" in inside)
    program = loader, "--library-path", "/peer", "/peer/peer", 0, "best-effort", "network"
    converse(["docker", "run", "--rm", "-i", *confined, *mounts, base_image, *program], recording)

    docker("stop", "-t", PATIENCE_S, node)
    assert docker("inspect", "--format", "{{.State.ExitCode}}", node) == "0"

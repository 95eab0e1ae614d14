"""A robot's life, against real Docker through a real sshd."""

import re

import pytest
import yaml
from containers import docker, run
from release.robots import eventually
from support import EXAMPLE

from passerby.model import BUNDLED
from passerby.sensors.camera import Camera

pytestmark = pytest.mark.system


def megabytes_sent(said):
    return sum(map(float, re.findall(r"Sending ([\d.]+) MB", said)))


def test_deploy_configure_update_and_roll_back(new_robot, image, make_release, tmp_path):
    robot, mark = new_robot, tmp_path / "mark"
    assert "nothing is deployed" in robot.do("rollback", status=1)

    # The camera is still off. The node stays, and sees once it is on.
    said = robot.do("deploy", make_release("1"), "--set=min_score=0.6")
    assert "(waiting:" in said
    assert "not processed the camera's frames yet" in said
    assert megabytes_sent(said) > 50
    robot.switch_camera_on(image)
    robot.assert_runs("1")
    assert "no release from before 1" in robot.do("rollback", status=1)

    text = f"0 '\"; $(: >{mark}) `: >{mark}` \\n é\n--privileged"
    robot.do("configure", f"camera={EXAMPLE / 'camera.yaml'}", f"ROS_LOCALHOST_ONLY={text}")

    model = tmp_path / "retrained.onnx"
    model.write_bytes((BUNDLED / "depth.onnx").read_bytes() + b"\x32\x03new")  # its doc_string
    said = robot.do("deploy", make_release("retrained", model.read_bytes()))
    models_mb = sum(each.stat().st_size for each in BUNDLED.glob("*.onnx")) / 1e6
    assert megabytes_sent(said) < models_mb + 0.1
    assert "(working:" in said
    robot.assert_runs("retrained")
    inside = docker(
        "exec", robot.name, "sha256sum", "/opt/passerby/lib/passerby/bundled/depth.onnx"
    )
    assert inside.split()[0] == run("sha256sum", model).split()[0]
    assert len(robot.images()) == 2

    assert megabytes_sent(robot.do("rollback")) == 0
    robot.assert_runs("1")
    assert len(robot.images()) == 1

    # The settings have come through all that, as text.
    assert robot.status()["settings"] == {
        "network": robot.network,
        "ROS_LOCALHOST_ONLY": text,
        "min_score": 0.6,
        "camera": "camera.yaml",
    }
    assert f"ROS_LOCALHOST_ONLY={text}" in robot.inspect()["Config"]["Env"]
    assert not mark.exists()
    docker("cp", f"{robot.name}:/etc/passerby", tmp_path / "etc")
    assert yaml.safe_load((tmp_path / "etc/settings.yaml").read_text())["min_score"] == 0.6
    assert Camera.from_yaml(tmp_path / "etc/camera.yaml") == Camera.from_yaml(
        EXAMPLE / "camera.yaml"
    )
    eventually(lambda: robot.inspect()["State"]["Health"]["Status"] == "healthy")

"""What is decided on the deploying machine: addresses, settings, and which releases are kept."""

import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE

from passerby.errors import PasserbyError
from passerby.release.connection import Robot, assignments
from passerby.release.robot_settings import RobotSettings
from passerby.release.service import Installed, Service, check_service_name
from passerby.robot.settings import load_settings
from passerby.sensors.camera import Camera


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("ssh://Robot", {"hostname": "127.0.0.1", "user": "configured", "port": "2200"}),
        ("ssh://ann@Robot:22/", {"hostname": "127.0.0.1", "user": "ann", "port": "22"}),
        ("ssh://ann%40lab@[::1]:2222", {"hostname": "::1", "user": "ann@lab", "port": "2222"}),
    ],
)
def test_ssh_understands_the_address_and_the_users_configuration(address, expected, tmp_path):
    config = tmp_path / "config"
    config.write_text("Host Robot\nHostName 127.0.0.1\nUser configured\nPort 2200\n")
    ssh, *arguments = Robot(address, ssh_config=config).ssh_command()
    lines = subprocess.check_output([ssh, "-G", *arguments], text=True).splitlines()  # only prints
    options = dict(line.split(" ", 1) for line in lines)
    assert expected.items() <= options.items()
    assert options["stricthostkeychecking"] == "ask"


@pytest.mark.parametrize(
    "address",
    ["robot", "tcp://robot", "ssh://", "ssh://-oX=y", "ssh://a:secret@b", "ssh://a:x", "ssh://a/b"],
)
def test_other_addresses_are_refused(address):
    with pytest.raises(PasserbyError, match=r"^--host is not an ssh address"):
        Robot(address).ssh_command()


@pytest.mark.parametrize("name", ["", "A", "a b", "a;b", "-a", "a.next", "../a", "a\n"])
def test_odd_service_names_are_refused(name):
    with pytest.raises(PasserbyError, match="--service"):
        check_service_name(name)


@given(st.lists(st.text(st.sampled_from("'\"\\$`();&|*~!#\n\t -=aé")), min_size=1))
def test_arguments_reach_the_robots_shell_as_text(words):
    script = assignments(words=shlex.join(words)) + r"""eval "set -- $words"; printf '%s\0' "$@" """
    assert subprocess.check_output(["sh", "-c", script], text=True).split("\0")[:-1] == words


def test_the_node_reads_the_settings_as_they_were_given(tmp_path):
    first = ["topic=/a: b #c", "mount=1.2,-10", "track=off", "min_score=0.5", "ROS_DOMAIN_ID=7"]
    second = [f"camera={EXAMPLE / 'camera.yaml'}", "min_score=", "name=no"]
    settings = RobotSettings().changed(first).changed(second)
    for name, content in settings.files().items():
        (tmp_path / name).write_bytes(content)
    node = load_settings(tmp_path / "settings.yaml")
    assert (node.topic, node.track, node.min_score, node.name) == ("/a: b #c", False, None, "no")
    assert dict(node.mount) == {"height_m": 1.2, "pitch_deg": -10, "roll_deg": 0}
    assert Camera.from_yaml(node.camera) == Camera.from_yaml(EXAMPLE / "camera.yaml")
    assert (settings.environment, settings.network) == ({"ROS_DOMAIN_ID": "7"}, "host")
    assert list(settings.changed(["camera=kinect2"]).files()) == ["settings.yaml"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("topik=/a", "is no setting"),
        ("topic", "is no setting"),
        ("LD_PRELOAD=x", "is no setting"),
        ("model=a.onnx", "its release's"),
        ("laser_model=a.onnx", "its release's"),
        ("place_model=a.onnx", "its release's"),
        ("min_score=2", "min_score is"),
        ("mount=1.2", "HEIGHT,PITCH"),
        ("mount=1.2,nan", "pitch_deg"),
        ("camera=missing.yaml", "no such camera"),
        ("topic=\udcff", "not plain text"),
        ("topic=" + "a" * 9000, "not plain text"),
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_a_wrong_setting_is_refused(change, cause):
    with pytest.raises(PasserbyError, match=cause):
        RobotSettings().changed([change])


def installed(version):
    return Installed(version=version, image=f"r:{version}")


@given(st.lists(st.sampled_from("abcde"), min_size=1))
def test_rollbacks_go_back_through_the_last_three_releases(versions):
    service = Service(current=installed(versions[0]), settings=RobotSettings(network="kept"))
    for version in versions[1:]:
        service = service.updated(installed(version))
    latest_first = list(dict.fromkeys(reversed(versions)))[:3]
    kept = " ".join(f"r:{version}" for version in latest_first)
    assert f"--label=passerby.images={kept}" in service.container_arguments("r")
    for version in latest_first[1:]:
        service = service.rolled_back()
        assert (service.current.version, service.settings.network) == (version, "kept")
    with pytest.raises(PasserbyError, match="no release from before"):
        service.rolled_back()

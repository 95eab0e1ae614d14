"""Whatever goes wrong, the old release is left running. Real Docker, through a real sshd."""

import json
import os
import shutil
import signal
from contextlib import suppress
from functools import partial

import psutil
import pytest
from containers import docker
from release.robots import eventually

from passerby.model import BUNDLED
from passerby.release.image import pack
from passerby.release.service import Service

pytestmark = pytest.mark.system

# A package hides the module of the same name.
NODE = "passerby/cli/run/__init__.py"
HANGS = {NODE: b"import time; time.sleep(600)"}


@pytest.fixture(autouse=True)
def _nothing_is_left_behind(robot):
    images = robot.images()
    yield
    await_the_end(robot)
    robot.assert_runs("1")
    eventually(lambda: robot.images() == images)


@pytest.fixture
def _never_interrupted(robot):
    started = robot.inspect()["State"]["StartedAt"]
    yield
    assert robot.inspect()["State"]["StartedAt"] == started


@pytest.mark.usefixtures("_never_interrupted")
class TestBeforeTheSwitch:
    def test_a_broken_image(self, robot, make_release):
        broken = make_release("broken", files={"numpy/_core/multiarray/__init__.py": b"\0"})
        said = robot.do("deploy", broken, status=1)
        assert "the self-test failed" in said
        assert "The robot keeps 1." in said

    def test_a_corrupt_model(self, robot, make_release):
        corrupt = make_release("corrupt", (BUNDLED / "depth.onnx").read_bytes()[:100_000])
        assert "not a whole ONNX file" in robot.do("deploy", corrupt, status=1)

    def test_a_changed_byte(self, robot, make_release, tmp_path):
        release = shutil.copytree(make_release("2"), tmp_path / "2")
        with (release / "image.tar").open("r+b") as image:
            byte = os.pread(image.fileno(), 1, 1_000_000)
            os.pwrite(image.fileno(), bytes([byte[0] ^ 1]), 1_000_000)
        assert "image.tar: does not match" in robot.do("deploy", release, status=1)

    def test_a_cpu_that_is_too_slow(self, robot, make_release):
        said = robot.do("deploy", make_release("2"), "--budget-ms=0.001", status=1)
        assert "the budget is 0.001 ms" in said

    def test_another_architecture(self, robot, make_release):
        said = robot.do("deploy", make_release("other", architecture="riscv64"), status=1)
        assert "the release is for riscv64" in said
        assert "Sending" not in said

    def test_an_unknown_host_key(self, robot, tmp_path):
        config = tmp_path / "config"
        config.write_text("HostKeyAlias stranger\n" + robot.sshd.config.read_text())
        assert "Host key verification failed" in robot.do("status", status=1, ssh_config=config)

    @pytest.mark.parametrize("moment", ["Sending", "Self-test"])
    def test_a_killed_deploy(self, robot, make_release, moment):
        with robot.sshd.holding("docker create"):  # however late the kill, it is before the switch
            deploy = robot.start("deploy", make_release("2"))
            assert any(line.startswith(moment) for line in deploy.stdout)
            os.killpg(deploy.pid, signal.SIGKILL)
        deploy.communicate()
        await_the_end(robot)


def await_the_end(robot):
    assert psutil.Popen(["flock", "--wait=90", f"/tmp/{robot.name}.lock", "true"]).wait() == 0


def on_trial(robot):
    return docker("ps", "--quiet", f"--filter=name={robot.name}.next")


def test_a_node_that_crashes(robot, make_release):
    crashes = make_release("crashes", files={NODE: b"raise SystemExit('no DDS here')"})
    assert "the new node stopped: no DDS here" in robot.do("deploy", crashes, status=1)


def test_settings_under_which_the_node_gets_no_frames(robot):
    """Even if the camera has stalled just before the switch."""
    (camera,) = docker("ps", "--quiet", f"--filter=label=camera={robot.name}").split()
    with robot.sshd.holding("sleep") as until_it_pauses:  # between two looks at the old node
        docker("kill", "--signal=STOP", camera)
        try:
            eventually(lambda: robot.health() == "waiting")
            configure = robot.start("configure", "topic=/misspelt", "--wait=4")
            until_it_pauses()
        finally:
            docker("kill", "--signal=CONT", camera)
        eventually(lambda: robot.health() == "working")
    said = configure.communicate()[0]
    assert configure.returncode == 1, said
    assert "not processing frames after 4 s" in said
    assert "topic" not in robot.status()["settings"]


def test_a_deploy_killed_while_a_good_release_is_on_trial(robot, make_release):
    with robot.sshd.holding(f"docker exec {robot.name}.next") as until_its_health_is_asked:
        deploy = robot.start("deploy", make_release("2"))
        until_its_health_is_asked()
        assert on_trial(robot)
        deploy.kill()
    deploy.communicate()


def test_a_second_deploy_and_then_a_killed_connection(robot, make_release):
    with robot.start("deploy", make_release("hangs", files=HANGS), "--wait=200") as deploy:
        eventually(lambda: on_trial(robot))
        # A reboot now would bring back the old release alone.
        containers = json.loads(docker("container", "inspect", *robot.containers()))
        returning = [c for c in containers if c["HostConfig"]["RestartPolicy"]["Name"] == "always"]
        assert [container["Name"] for container in returning] == [f"/{robot.name}"]
        assert "another deploy is under way" in robot.do("deploy", make_release("2"), status=1)
        for process in psutil.Process(robot.sshd.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert "undoes a half-done switch" in deploy.communicate()[0]
    assert deploy.returncode == 1


def test_power_lost_just_as_the_switch_was_decided(robot):
    """Both containers come back. One runs the node, and the next command removes the old one."""
    label = robot.inspect()["Config"]["Labels"]["passerby.service"]
    arguments = Service.model_validate_json(label).container_arguments(robot.name)
    successor = docker("create", f"--name={robot.name}.next", "--restart=always", *arguments)
    docker("cp", "-", f"{successor}:/etc/passerby", input=_empty_settings())
    docker("start", successor)
    first_process = partial(docker, "exec", successor, "cat", "/proc/1/comm")
    eventually(lambda: not first_process().startswith("runc"))
    eventually(lambda: robot.health() == "working")
    assert first_process() == "flock"
    robot.status()
    assert robot.inspect()["Id"] == successor


def _empty_settings():
    return pack({"settings.yaml": b"{}"}).decode()

"""A robot for the tests: this machine's Docker, behind an sshd of their own on loopback."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from containers import ROOT, docker, first_addresses, run

PASSERBY = Path(sys.executable).with_name("passerby")
LIMITS = "--budget-ms=5000", "--wait=90"
# All that the robot has: no Python, and no passerby.
_TOOLS = "sh docker flock setsid timeout cat cut head mkdir sleep sync tail tr"
# Before each of these, a test can hold the robot's script up.
_GATED = "docker", "sleep"
_GATE = """#!/bin/sh
while read -r held 2>/dev/null <"$HOME/held"; do
    case "{tool} $*" in "$held"*) : >"$HOME/reached" ;; *) break ;; esac
    {sleep} 0.05
done
exec {program} "$@"
"""


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


@dataclass(frozen=True)
class Sshd:
    pid: int
    port: int
    config: Path  # the client's
    tools: Path

    @contextmanager
    def holding(self, command):
        """Commands that start so wait until the block ends. Yields a wait for the first of them."""
        held, reached = self.tools.with_name("held"), self.tools.with_name("reached")
        reached.unlink(missing_ok=True)
        held.write_text(f"{command}\n")
        try:
            yield lambda: eventually(reached.exists)
        finally:
            held.unlink()


@contextmanager
def sshd_in(folder):
    for key in ("host_key", "user_key"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "bin").mkdir()
    for tool in _TOOLS.split():
        path, program = folder / "bin" / tool, shutil.which(tool)
        if tool in _GATED:
            path.write_text(_GATE.format(tool=tool, program=program, sleep=shutil.which("sleep")))
            path.chmod(0o755)
        else:
            path.symlink_to(program)
    daemon = f"DOCKER_HOST={os.environ['DOCKER_HOST']}" if "DOCKER_HOST" in os.environ else ""
    (folder / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host_key
        AuthorizedKeysFile {folder}/user_key.pub
        AuthenticationMethods publickey
        PidFile none
        StrictModes no
        SetEnv HOME={folder} PATH={folder}/bin {daemon}
    """)
    (folder / ".bashrc").write_text("printf 'Welcome to the robot'\n")
    (folder / "known_hosts").write_text(f"robot {(folder / 'host_key.pub').read_text()}")
    (folder / "ssh_config").write_text(f"""
        HostName 127.0.0.1
        HostKeyAlias robot
        IdentityFile {folder}/user_key
        IdentitiesOnly yes
        IdentityAgent none
        UserKnownHostsFile {folder}/known_hosts
        StrictHostKeyChecking yes
        BatchMode yes
    """)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    command = ["/usr/sbin/sshd", "-D", "-f", folder / "sshd_config", "-E", folder / "log"]
    with subprocess.Popen(command) as server:
        try:
            eventually(lambda: _is_listening(folder / "log"))
            yield Sshd(server.pid, port, folder / "ssh_config", folder / "bin")
        finally:
            server.terminate()


def _is_listening(log):
    return log.exists() and "listening" in log.read_text()


@dataclass(frozen=True)
class Robot:
    sshd: Sshd
    name: str  # of the service
    network: str

    def start(self, *arguments, ssh_config=None):
        """A node is never put on the host's network, and no test asserts a speed."""
        command, *rest = arguments
        options = [] if command == "status" else [*LIMITS]
        options += [f"--set=network={self.network}"] if command == "deploy" else []
        options += [
            f"--host=ssh://{getpass.getuser()}@robot:{self.sshd.port}",
            f"--ssh-config={ssh_config or self.sshd.config}",
            f"--service={self.name}",
        ]
        return subprocess.Popen(
            [PASSERBY, command, *options, *rest],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def do(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        said = process.communicate(timeout=240)[0]
        assert process.returncode == status, said
        assert "Traceback" not in said
        return said

    def status(self):
        return yaml.safe_load(self.do("status"))

    def containers(self):
        return docker("ps", "-a", f"--filter=name=^/?{self.name}", "--format={{.Names}}").split()

    def images(self):
        return docker("images", "--format={{.Repository}}:{{.Tag}}", f"{self.name}-release").split()

    def inspect(self):
        return json.loads(docker("container", "inspect", self.name))[0]

    def health(self, suffix=""):
        command = ["docker", "exec", self.name + suffix, "passerby", "health"]
        return subprocess.run(command, capture_output=True, text=True).stdout.partition(":")[0]

    def assert_runs(self, version):
        """It alone, processing frames, and set to come back after a reboot."""
        eventually(lambda: self.containers() == [self.name] and self.health() == "working")
        container = self.inspect()
        assert container["Config"]["Labels"]["org.opencontainers.image.version"] == version
        assert container["HostConfig"]["RestartPolicy"]["Name"] == "always"

    def switch_camera_on(self, image):
        peers = f"--env=ROS_STATIC_PEERS={';'.join(first_addresses(self.network))}"
        camera = docker(
            *["create", f"--network={self.network}", peers, f"--label=camera={self.name}"],
            *["--no-healthcheck", image],
            *["play", "/recording", "--loop", "--rate=5"],
        )
        docker("cp", ROOT / "examples/supermarket", f"{camera}:/recording")
        docker("start", camera)

    def clean_up(self):
        lock = Path(f"/tmp/{self.name}.lock")
        if lock.exists():
            run("flock", lock, "rmdir", lock)
        for container in self.containers():
            docker("rm", "--force", "--volumes", container)
        for image in self.images():
            docker("rmi", image)
        docker("volume", "rm", "--force", f"{self.name}-turn")

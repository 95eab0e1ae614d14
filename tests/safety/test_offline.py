"""Each command runs in a network namespace that has only loopback, while strace logs every address
that it, or any process that it starts, connects or sends to."""

import ipaddress
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from small import SMALL
from support import EXAMPLE, ROOT, edit_yaml

from passerby.training import layout

pytestmark = pytest.mark.system

_SEAL = ["unshare", "--map-root-user", "--net", "sh", "-ec", 'ip link set lo up; exec "$@"', "-"]
_CALLS = "connect,sendto,sendmsg,sendmmsg,setsockopt"
_TRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--string-limit=4", f"--trace={_CALLS}"]
_NO_HOPS = r'IP_MULTICAST_TTL, "\0"'
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^"}]*"([^"]+)"')
_DNS = 53  # a resolver on loopback would pass the question on


class Sealed:
    """A new user's shell: no proxy, and no variable that tells a library to keep quiet."""

    def __init__(self, folder):
        self.home, self._log = folder / "home", folder / "strace.log"
        self.home.mkdir()

    def __call__(self, script):
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin"
        done = subprocess.run(
            [*_SEAL, *_TRACE, "-A", "-o", self._log, "sh", "-ec", script],
            cwd=self.home,
            env={"PATH": path, "HOME": str(self.home)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
        return done.stdout

    def tried(self):
        """But for a multicast that may make no hop: Cyclone DDS sends itself one as it starts."""
        found, call_before = set(), {}
        for thread, call in (line.split(maxsplit=1) for line in self._log.read_text().splitlines()):
            stays_here = _NO_HOPS in call_before.get(thread, "")
            for port, host in _ADDRESS.findall(call):
                if not (stays_here and ipaddress.ip_address(host).is_multicast):
                    found.add((host, int(port)))
            if not call.startswith(("<...", "---")):  # a call that resumes, or a signal
                call_before[thread] = call
        return found

    def tried_outside(self):
        return {
            (host, port)
            for host, port in self.tried()
            if port == _DNS or not ipaddress.ip_address(host).is_loopback
        }


@pytest.fixture
def sealed(tmp_path):
    return Sealed(tmp_path)


def test_an_attempt_is_blocked_and_logged(sealed):
    (sealed.home / "attempts.py").write_text("""
import errno, socket
print(errno.errorcode[socket.socket().connect_ex(("192.0.2.1", 443))])
try:
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"?", ("192.0.2.2", 7400))
except OSError as error:
    print(errno.errorcode[error.errno])
with socket.create_server(("127.0.0.1", 53)), socket.create_server(("127.0.0.1", 80)):
    socket.create_connection(("127.0.0.1", 53))
    socket.create_connection(("127.0.0.1", 80))
""")
    assert sealed("setsid python attempts.py &").split() == ["ENETUNREACH"] * 2
    assert sealed.tried_outside() == {("192.0.2.1", 443), ("192.0.2.2", 7400), ("127.0.0.1", 53)}


def test_detection_reaches_nothing(sealed):
    lines = sealed(f"passerby detect '{EXAMPLE}' --track --picture people.gif").splitlines()
    sealed(f"passerby places '{ROOT}/examples/offices/map.yaml' --output places.png")
    assert json.loads(lines[0])["people"]
    assert sealed.tried() == set()


def test_the_node_reaches_only_its_peers(sealed):
    health = sealed(f"""
        export ROS_LOCALHOST_ONLY=1 PASSERBY_HEARTBEAT="$HOME/heartbeat.json"
        passerby run & node=$!
        passerby play '{EXAMPLE}' --loop & player=$!
        trap 'kill $node $player' EXIT
        for _ in $(seq 120); do passerby health | grep ^working && break; sleep 1; done
    """)
    assert "working" in health
    assert {host for host, _ in sealed.tried()} == {"127.0.0.1"}
    assert sealed.tried_outside() == set()


def test_training_reaches_only_its_own_server(sealed):
    sealed("passerby init project")
    edit_yaml(sealed.home / "project/params.yaml", SMALL)
    sealed(f"cd project; dvc repro {layout.of('depth').last_stage}")
    assert (sealed.home / "project" / layout.of("depth").model).is_file()
    assert sealed.tried()
    assert sealed.tried_outside() == set()

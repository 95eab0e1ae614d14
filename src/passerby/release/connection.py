"""One ssh session with robot.sh. No name or setting is ever part of the ssh command."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

from passerby.errors import PasserbyError

_SCRIPT = Path(__file__).with_name("robot.sh")
_MARK = "passerby-robot "  # a login script may print things too
_SSH_FAILED = 255


@dataclass(frozen=True)
class Robot:
    address: str
    service: str = "passerby"
    ssh_config: Path | None = None

    def ssh_command(self) -> list[str]:
        """Keys, jump hosts and the check of the host's key are left to the user's configuration."""
        try:
            url = urlsplit(self.address)
            port, host = url.port, url.netloc.rpartition("@")[2]
            host = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
            extras = url.password or url.path.strip("/") or url.query or url.fragment
            if url.scheme != "ssh" or not host or host.startswith("-") or extras:
                raise ValueError
        except ValueError:
            raise PasserbyError(
                "--host is not an ssh address. Write it as ssh://[user@]robot[:port]."
            ) from None
        options = ["-F", str(self.ssh_config)] if self.ssh_config else []
        options += ["-l", unquote(url.username)] if url.username else []
        options += ["-p", str(port)] if port is not None else []
        fixed = ["-T", "-oRemoteCommand=none", "-oServerAliveInterval=15"]
        return ["ssh", *fixed, *options, "--", host]


class Session:
    def __init__(self, to_robot: IO[bytes], from_robot: IO[bytes]) -> None:
        self._to_robot, self._from_robot = to_robot, from_robot

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """What the robot says: a kind, and a text."""
        for line in self._from_robot:
            _, marked, message = line.decode(errors="replace").partition(_MARK)
            if marked:
                kind, _, text = message.partition(" ")
                yield kind, text.strip()

    def answer(self, content: bytes) -> None:
        self.send(b"%d\n%b" % (len(content), content))

    def send(self, content: bytes) -> None:
        with suppress(BrokenPipeError):  # reading then ends, and ssh's status says why
            self._to_robot.write(content)
            self._to_robot.flush()


@contextmanager
def connect(robot: Robot) -> Iterator[Session]:
    script = assignments(name=robot.service).encode() + _SCRIPT.read_bytes()
    start = f"""sh -c 'script=$(head -c {len(script)}) && eval "$script" && main'"""
    try:
        ssh = subprocess.Popen(
            [*robot.ssh_command(), start], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    except FileNotFoundError:
        raise PasserbyError("this needs the ssh command. Install OpenSSH's client.") from None
    assert ssh.stdin
    assert ssh.stdout
    try:
        session = Session(ssh.stdin, ssh.stdout)
        session.send(script)
        yield session
    finally:
        ssh.communicate()  # the end of its input makes the robot settle
    if ssh.returncode == _SSH_FAILED:
        raise PasserbyError(
            f"{robot.address}: ssh failed or was cut off, as it says above. "
            "The robot undoes a half-done switch by itself: see `passerby status`."
        )


def assignments(**variables: str) -> str:
    return "".join(f"{name}={shlex.quote(value)}\n" for name, value in variables.items())

"""`passerby deploy`."""

from pathlib import Path

from passerby.cli.status import announce
from passerby.release.connection import Robot
from passerby.release.deployment import Limits, deploy
from passerby.release.folder import open_release


def run(
    release: Path,
    host: str,
    service: str,
    ssh_config: Path | None,
    changes: list[str],
    budget_ms: float,
    wait: int,
) -> None:
    robot = Robot(host, service, ssh_config)
    announce(host, deploy(robot, open_release(release), changes, Limits(budget_ms, wait)))

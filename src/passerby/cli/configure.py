"""`passerby configure`."""

from pathlib import Path

from passerby.cli.status import announce
from passerby.release.connection import Robot
from passerby.release.deployment import Limits, configure


def run(
    host: str,
    service: str,
    ssh_config: Path | None,
    changes: list[str],
    budget_ms: float,
    wait: int,
) -> None:
    robot = Robot(host, service, ssh_config)
    announce(host, configure(robot, changes, Limits(budget_ms, wait)))

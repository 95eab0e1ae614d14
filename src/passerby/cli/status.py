"""`passerby status`, and what the commands that change a robot say at their end."""

import sys
from pathlib import Path

import yaml

from passerby.release.connection import Robot
from passerby.release.deployment import Report, status


def run(host: str, service: str, ssh_config: Path | None) -> None:
    report = status(Robot(host, service, ssh_config))
    deployed = report.deployed()
    settings = deployed.settings
    summary = {
        "release": deployed.current.version,
        "earlier": [each.version for each in deployed.earlier],
        "health": report.health,
        "settings": {"network": settings.network, **settings.environment, **settings.node},
    }
    print(yaml.safe_dump(summary, sort_keys=False, allow_unicode=True, width=1000), end="")


def announce(host: str, report: Report) -> None:
    print(f"{host} runs {report.deployed().current.version} ({report.health}).")
    if not report.health.startswith("working"):
        print(
            "It has not processed the camera's frames yet, and starts to when fit ones come. "
            "Check that with `passerby status`.",
            file=sys.stderr,
        )

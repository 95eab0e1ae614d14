"""The deploying machine's half of a deploy. It decides what is to run; robot.sh does the switch."""

import io
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from passerby.errors import PasserbyError
from passerby.release.connection import Robot, Session, assignments, connect
from passerby.release.folder import Release
from passerby.release.image import Image, pack
from passerby.release.robot_settings import RobotSettings
from passerby.release.service import Installed, Service, check_service_name

_CHUNK = 1 << 20  # the robot gives up if one takes over 30 s


@dataclass(frozen=True)
class Limits:
    budget_ms: float
    wait_s: int


@dataclass
class Report:
    """What a robot says of itself."""

    architecture: str = ""
    service: Service | None = None
    health: str = ""
    layers: list[list[str]] = field(default_factory=list)  # of each of its releases

    def deployed(self) -> Service:
        if self.service is None:
            raise PasserbyError("nothing is deployed there. Run `passerby deploy` first.")
        return self.service


def status(robot: Robot) -> Report:
    check_service_name(robot.service)
    with connect(robot) as session:
        report = _read_report(robot, session)
    return report or _cut_short(robot)


def deploy(robot: Robot, release: Release, changes: Sequence[str], limits: Limits) -> Report:
    def choose(report: Report) -> Service:
        if report.architecture != release.image.architecture:
            raise PasserbyError(
                f"it is {report.architecture}, and the release is for {release.image.architecture}."
                f" Make one with --platform linux/{report.architecture}."
            )
        installed = Installed.of(release, robot.service)
        return report.service.updated(installed) if report.service else Service(current=installed)

    return _switch(robot, choose, changes, limits, release.image)


def roll_back(robot: Robot, changes: Sequence[str], limits: Limits) -> Report:
    return _switch(robot, lambda report: report.deployed().rolled_back(), changes, limits)


def configure(robot: Robot, changes: Sequence[str], limits: Limits) -> Report:
    return _switch(robot, Report.deployed, changes, limits)


def _switch(
    robot: Robot,
    choose: Callable[[Report], Service],
    changes: Sequence[str],
    limits: Limits,
    image: Image | None = None,
) -> Report:
    check_service_name(robot.service)
    RobotSettings().changed(changes)  # a typing mistake needs no connection
    outcome = None
    with connect(robot) as session:
        if report := _read_report(robot, session):
            try:
                service = choose(report)
                settings = service.settings.changed(changes)
                service = service.model_copy(update={"settings": settings})
                session.answer(_plan(service, robot.service, limits))
                if health := _attend(session, service, _uploads(image, service, report)):
                    outcome = Report(report.architecture, service, health)
            except PasserbyError as error:
                kept = report.service and f"\nThe robot keeps {report.service.current.version}."
                raise PasserbyError(f"{robot.address}: {error}{kept or ''}") from None
    return outcome or _cut_short(robot)


def _read_report(robot: Robot, session: Session) -> Report | None:
    """Up to the robot's first question, which is for the plan."""
    report = Report()
    for kind, text in session:
        match kind:
            case "architecture":
                report.architecture = text
            case "service":
                report.service = Service.from_label(text, robot.service)
            case "health":
                report.health = text or "down: the container is not running"
            case "layers":
                report.layers.append(text.split())
            case "failure":
                raise PasserbyError(f"{robot.address}: {text}")
            case "ask":
                return report
    return None


def _plan(service: Service, name: str, limits: Limits) -> bytes:
    return assignments(
        image=service.current.image,
        self_test=shlex.join(service.self_test_arguments(limits.budget_ms)),
        container=shlex.join(service.container_arguments(name)),
        wait_s=str(limits.wait_s),
    ).encode()


def _uploads(image: Image | None, service: Service, report: Report) -> dict[str, Iterator[bytes]]:
    def chunks(whole: bool) -> Iterator[bytes]:
        if image is None:
            raise PasserbyError(f"{service.current.version} was removed from it. Deploy it again.")
        omitted, count = 0 if whole else image.shared_layers(report.layers), len(image.layers)
        archive = image.archive(service.current.image, omitted)
        _note(f"Sending {len(archive) / 1e6:.1f} MB: {count - omitted} of {count} layers.")
        yield from iter(partial(io.BytesIO(archive).read, _CHUNK), b"")

    return {"new_layers": chunks(whole=False), "all_layers": chunks(whole=True)}


def _attend(session: Session, service: Service, uploads: dict[str, Iterator[bytes]]) -> str | None:
    """Answer the robot until it has ended. Returns the new node's health, if it was switched to."""
    answers = {"presence": b"here", "settings": pack(service.settings.files())}
    health, failures = None, []
    for kind, text in session:
        match kind:
            case "ask":
                session.answer(next(uploads[text], b"") if text in uploads else answers[text])
            case "note":
                _note(text)
            case "switched":
                health = text
            case "failure":
                failures.append(text.replace(": passerby: ", ": "))
    if failures:
        raise PasserbyError(" ".join(failures))
    return health


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _cut_short(robot: Robot) -> Report:
    raise PasserbyError(
        f"{robot.address}: the robot stopped short, and undoes a half-done switch by itself. "
        "See any message above, and `passerby status`."
    )

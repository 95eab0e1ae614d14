"""Commands that make a release, and put it on a robot."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from passerby.cli.arguments import Commands


def add_commands(commands: Commands) -> None:
    release = _command(commands, "release", "gate the project's models, tag and pack them")
    add = release.add_argument
    add("version", metavar="VERSION", help="such as 1.2.0, whose git tag is v1.2.0")
    add("--bundled", action="store_true", help="passerby's own models: needs no project, no tag")
    add("--output", type=Path, metavar="FOLDER", help="default: releases/VERSION")
    add("--rebuild", action="store_true", help="even if an earlier release has the same code")
    add("--base-image", metavar="IMAGE", help="default: the public Python image")
    add("--wheelhouse", type=Path, metavar="FOLDER", help="wheels, in place of a package index")
    add("--platform", help="such as linux/arm64; default: this machine's")

    diff = _command(commands, "diff", "show the figures beside a commit's; fail if a gate has")
    add = diff.add_argument
    add("revision", metavar="COMMIT", nargs="?", default="HEAD", help="default: HEAD")
    add("--plot", type=Path, metavar="PNG", help="draw both DET curves of each detector")

    bundle = _command(commands, "bundle", "in passerby's checkout, ship models fit for a release")
    bundle.add_argument(
        "tasks", nargs="*", metavar="TASK", help="depth, laser or places; default: all trained"
    )

    deploy = _command(commands, "deploy", "put a release on a robot, or leave it as it was")
    deploy.add_argument("release", type=Path, metavar="RELEASE", help="a release's folder")
    rollback = _command(commands, "rollback", "return a robot to the release before")
    for command in (deploy, rollback):
        command.add_argument(
            "--set",
            dest="changes",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="change a setting too, as `configure` does; may be repeated",
        )
    configure = _command(commands, "configure", "change a robot's settings")
    configure.add_argument(
        "changes",
        nargs="+",
        metavar="KEY=VALUE",
        help="such as topic=/camera/depth/image_raw or ROS_DOMAIN_ID=7; KEY= restores the default",
    )
    status = _command(commands, "status", "show a robot's release, health and settings")
    for command in (deploy, rollback, configure, status):
        add = command.add_argument
        add("--host", required=True, metavar="ssh://[USER@]ROBOT[:PORT]")
        add("--ssh-config", type=Path, metavar="FILE", help="default: ssh's own")
        add("--service", default="passerby", metavar="NAME", help="one for each camera")
    for command in (deploy, rollback, configure):
        command.add_argument(
            "--wait", type=seconds, default=30, metavar="S", help="for health; default: 30"
        )

    selftest = _command(commands, "selftest", "check that each model gives the known answers")
    selftest.add_argument(
        "--model", type=Path, metavar="ONNX", help="in place of its task's bundled one"
    )
    for command in (deploy, rollback, configure, selftest):
        command.add_argument(
            "--budget-ms",
            type=milliseconds,
            default=33.0,
            metavar="MS",
            help="the longest that a frame may take in the self-test; default: 33",
        )


def _command(commands: Commands, name: str, job: str) -> ArgumentParser:
    return commands.add_parser(name, help=job, description=f"{job.capitalize()}.")


def seconds(text: str) -> int:
    if not 1 <= int(text) <= 3600:
        raise ArgumentTypeError("give 1 to 3600")
    return int(text)


def milliseconds(text: str) -> float:
    if not float(text) > 0:
        raise ArgumentTypeError("give more than 0")
    return float(text)

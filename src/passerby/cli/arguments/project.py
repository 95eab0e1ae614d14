"""The command that makes a training project."""

from pathlib import Path

from passerby.cli.arguments import Commands


def add_commands(commands: Commands) -> None:
    init = commands.add_parser(
        "init",
        help="make a project that trains on your own recordings",
        description="Make a training project, with git, DVC and a CI workflow. In one that exists, "
        "move to the installed version of passerby. No file of yours is overwritten.",
    )
    init.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or a project's")

"""Running a subcommand, and how mistakes are reported."""

import argparse
import keyword
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from passerby.cli.arguments import labelling, places, project, recordings, release, robot
from passerby.errors import PasserbyError

_DESCRIPTION = "People detection for mobile robots."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser("passerby", description=_DESCRIPTION)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for group in (recordings, places, robot, project, labelling, release):
        group.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    command = options.pop("command")
    module = f"{command}_" if keyword.iskeyword(command) else command
    try:
        import_module(f"passerby.cli.{module}").run(**options)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (PasserbyError, OSError) as error:
        print(f"passerby: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:  # the robot's image holds only what the node needs
        print(f"passerby: this needs the library {error.name}. Install it.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0

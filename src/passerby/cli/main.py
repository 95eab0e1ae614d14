"""Running a subcommand, and how mistakes are reported."""

import argparse
import gc
import keyword
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import NoReturn

from passerby.cli.arguments import labelling, places, project, recordings, release, robot
from passerby.errors import PasserbyError, explain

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


@contextmanager
def _quick_start() -> Iterator[None]:
    """Libraries are not searched for garbage, as they load or at the exit, and pydantic does not
    search every installed package for plugins."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    command = options.pop("command")
    module = f"{command}_" if keyword.iskeyword(command) else command
    try:
        with _quick_start() if arguments is None else nullcontext():  # only in our own process
            run = import_module(f"passerby.cli.{module}").run
        run(**options)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (PasserbyError, OSError) as error:
        message = explain(error) if isinstance(error, OSError) else error
        print(f"passerby: {message}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:  # the robot's image holds only what the node needs
        print(f"passerby: this needs the library {error.name}. Install it.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0

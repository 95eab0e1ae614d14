"""Arguments, and how mistakes are reported."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from passerby.errors import PasserbyError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="passerby", description="People detection for mobile robots.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    detect = commands.add_parser(
        "detect",
        help="find people in a recording or a depth image",
        description="Print one JSON line for each frame, with the people in it.",
    )
    add = detect.add_argument
    add("input", type=Path, metavar="INPUT", help="a recording's folder, or a 16-bit PNG")
    add("--camera", type=Path, metavar="YAML", help="default: the recording's camera.yaml")
    add("--model", type=Path, metavar="ONNX", help="default: the bundled model")
    add("--min-score", type=float, metavar="S", help="0 to 1; default: the model's threshold")
    add("--picture", type=Path, metavar="PATH", help="draw the result: .png, .gif or .webp")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    command = import_module(f"passerby.cli.{options.pop('command')}")
    try:
        command.run(**options)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (PasserbyError, OSError) as error:
        print(f"passerby: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0

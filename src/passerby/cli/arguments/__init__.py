"""The subcommands' arguments. Nothing here imports a library, so that `--help` is quick."""

from argparse import ArgumentParser, _SubParsersAction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    Commands = _SubParsersAction[ArgumentParser]
else:
    Commands = _SubParsersAction

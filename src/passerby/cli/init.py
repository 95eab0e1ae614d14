"""`passerby init`."""

import sys
from pathlib import Path

from passerby.project.code import PINS
from passerby.project.creation import initialise


def run(folder: Path) -> None:
    existed = (folder / PINS).is_dir()
    for note in initialise(folder):
        print(note, file=sys.stderr)
    if existed:
        print(f"{folder}: pins the installed passerby. See `git status`.", file=sys.stderr)
    else:
        print(f"Made a project. {folder / 'README.md'} says what comes next.", file=sys.stderr)

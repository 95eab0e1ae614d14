"""Which files are an input's frames, in what order, and when each was taken."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from passerby.files import is_there
from passerby.recordings.folder import by_frame_number, files_in, read_moments
from passerby.sensors.pose import Pose

CLOUD_SUFFIXES = (".pcd", ".ply")
# Of two kinds that are as many, the earlier is read: a PNG beside a cloud is its colour image.
SUFFIXES = (*CLOUD_SUFFIXES, ".npy", ".tiff", ".tif", ".pgm", ".png")
_SECONDS = re.compile(r"\d+\.\d+")
_EPOCH = re.compile(r"(1\d{9})(\d{3}|\d{6}|\d{9})")  # in milli-, micro- or nanoseconds


class Entry(NamedTuple):
    number: int
    path: Path
    stamp: float | None = None
    odometry: Pose | None = None
    layer: int | None = None  # of a stack


def frame_files(folder: Path) -> tuple[list[Path], list[str]]:
    """The files of the commonest kind, and a note if others were left out."""
    files = files_in(folder, SUFFIXES)
    named_depth = [file for file in files if "depth" in file.stem.lower()]
    kinds = defaultdict(list)
    # Such as frame-0.depth.png among colour images, but not one depth_plot.png among many frames.
    for file in named_depth if 4 * len(named_depth) >= len(files) else files:
        kinds[file.suffix.lower()].append(file)
    chosen = max((kinds[suffix] for suffix in SUFFIXES), key=len)
    if others := set(files) - set(chosen):
        note = f"Files such as {min(chosen).name} were read, and not {len(others)} such as"
        return chosen, [f"{note} {min(others).name}."]
    return chosen, []


def list_entries(files: list[Path], home: Path) -> list[Entry]:
    """Names are stamps, or frame numbers, or else give the order as a person would read them."""
    stamps = {file: stamp for file in files if (stamp := _stamp(file.stem)) is not None}
    if len(stamps) == len(files):
        numbered = dict(enumerate(sorted(files, key=stamps.__getitem__)))
    elif all(file.stem.isdecimal() for file in files) or _tables_need_numbers(files, home):
        numbered, stamps = by_frame_number(files), {}
    else:
        numbered, stamps = dict(enumerate(sorted(files, key=_naturally))), {}
    moments = read_moments(home)
    return [
        Entry(number, file, *moments.get(number, (stamps.get(file), None)))
        for number, file in numbered.items()
    ]


def one_entry(file: Path, home: Path) -> Entry:
    if (stamp := _stamp(file.stem)) is not None or not file.stem.isdecimal():
        return Entry(0, file, stamp)
    return Entry(int(file.stem), file, *read_moments(home).get(int(file.stem), (None, None)))


def _tables_need_numbers(files: list[Path], home: Path) -> bool:
    """One stray file among a recording's images would otherwise shift every frame's number."""
    tables = (is_there(home / name) for name in ("frames.csv", "labels.csv"))
    return any(file.stem.isdecimal() for file in files) and any(tables)


def _stamp(name: str) -> float | None:
    if epoch := _EPOCH.fullmatch(name):
        return float(f"{epoch[1]}.{epoch[2]}")
    return float(name) if _SECONDS.fullmatch(name) else None


def _naturally(file: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", file.stem.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], file.name

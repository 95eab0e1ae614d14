"""The files that make up a bag."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import yaml

from passerby.errors import PasserbyError

_NAME = re.compile(r"[^.].*?(?:_(\d+))?\.(?:bag|bag\.active|db3|mcap)(?:\.zstd)?", re.IGNORECASE)
_START_TIME = re.compile(r"\d{4}(-\d\d){5}$")
_MAX_METADATA_BYTES = 2**23
_MISSING = "is missing. The rest of the bag was read."


class Parts(NamedTuple):
    files: list[Path]  # in the order in which they were recorded
    notes: list[str]  # on any that are missing
    by_name_alone: bool = False  # so they may as well be separate recordings


def is_bag(path: Path) -> bool:
    """By its name, or for a folder by the names in it."""
    return bool(_files_in(path) if path.is_dir() else _NAME.fullmatch(path.name))


def find_parts(path: Path) -> Parts:
    if not path.is_dir():
        return Parts([path], [])
    files = _files_in(path)
    listed = _listed(path / "metadata.yaml")
    if parts := [files[name] for name in listed if name in files]:
        notes = [f"{name} {_MISSING}" for name in listed if name not in files]
        unlisted = sorted(files.keys() - listed)
        notes += [f"{name} was not read: metadata.yaml lacks it." for name in unlisted]
        return Parts(parts, notes)
    if not files:
        raise PasserbyError(f"{path}: holds no .db3, .mcap or .bag file. Give a bag's folder.")
    numbered = {part_number(file): file for file in files.values()}
    names = {name.rpartition("_")[0] for name in files}
    # With --output-prefix, rosbag puts the time at which each part starts into its name.
    runs = {_START_TIME.sub("", name) for name in names}
    if len(files) > 1 and (len(numbered) < len(files) or -1 in numbered or len(runs) > 1):
        raise several_bags(path, files)
    notes = []
    if any(name.endswith((".db3", ".mcap")) for name in files) and not listed:
        notes = ["metadata.yaml is missing or damaged, as after a power loss. The bag was read."]
    order = sorted(numbered)
    notes += [
        f"The file after {numbered[a].name} {_MISSING}" for a, b in pairwise(order) if b - a > 1
    ]
    return Parts([numbered[number] for number in order], notes, by_name_alone=True)


def several_bags(folder: Path, names: Iterable[str]) -> PasserbyError:
    return PasserbyError(f"{folder}: holds several bags. Give one of: {', '.join(sorted(names))}")


def _files_in(folder: Path) -> dict[str, Path]:
    """By unpacked name. If a file is there in both forms, the packed one may be half-written."""
    files = sorted((file for file in folder.iterdir() if _NAME.fullmatch(file.name)), reverse=True)
    return {file.name.removesuffix(".zstd"): file for file in files if file.is_file()}


def part_number(file: Path) -> int:
    name = _NAME.fullmatch(file.name)
    return int(name[1]) if name and name[1] else -1


def _listed(metadata: Path) -> list[str]:
    """The files say all the rest themselves, so only their names are taken from metadata.yaml."""
    try:
        with metadata.open("rb") as file:
            content = yaml.load(file.read(_MAX_METADATA_BYTES), yaml.BaseLoader)  # no tag or merge
        names = content["rosbag2_bagfile_information"]["relative_file_paths"]
        return list(dict.fromkeys(Path(name).name.removesuffix(".zstd") for name in names))
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError):
        return []

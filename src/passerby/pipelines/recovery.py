"""DVC rewrites its own files in place, so a kill or a full disk can leave one cut short."""

import json
import re
import sys
from pathlib import Path

import yaml
from dvc.schema import COMPILED_LOCKFILE_SCHEMA
from voluptuous import Invalid

from passerby.files import write_text
from passerby.training import layout

_CLAIMS = Path(".dvc/tmp/rwlock")


def set_aside_torn_files(project: Path = Path()) -> list[Path]:
    """DVC stops at any of them, and can make each again. Returns the recordings left untracked."""
    claims, lock = project / _CLAIMS, project / "dvc.lock"
    if claims.exists() and not _is_json(claims):
        claims.unlink(missing_ok=True)
    if lock.exists() and not _is_whole_lock(text := lock.read_text("utf-8", "replace")):
        _set_aside(lock, project)
        starts = [stage.start() for stage in re.finditer(r"(?m)^  \w", text)]
        if starts and _is_whole_lock(before_the_cut := text[: starts[-1]]):
            write_text(lock, before_the_cut)  # so that those stages need not run again
    pointers = sorted((project / layout.OWN_RECORDINGS).glob("*.dvc"))
    # With no folder beside it, a pointer is the only way to its data: that is for git to restore.
    torn = [each for each in pointers if each.with_suffix("").is_dir() and not _is_pointer(each)]
    for pointer in torn:
        _set_aside(pointer, project)
    return [pointer.with_suffix("") for pointer in torn]


def _is_json(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except ValueError:
        return False
    return True


def _is_whole_lock(text: str) -> bool:
    try:
        COMPILED_LOCKFILE_SCHEMA(yaml.safe_load(text))
    except (yaml.YAMLError, Invalid):
        return False
    return text.endswith("\n")


def _is_pointer(path: Path) -> bool:
    try:
        return bool(yaml.safe_load(path.read_bytes())["outs"][0]["path"] == path.stem)
    except (yaml.YAMLError, LookupError, TypeError):
        return False


def _set_aside(path: Path, project: Path) -> None:
    kept = project / _CLAIMS.with_name(f"{path.name}.torn")
    kept.parent.mkdir(exist_ok=True)
    path.replace(kept)
    print(f"{path}: damaged, so it is made again. The old one is {kept}.", file=sys.stderr)

"""Writing that an interruption cannot leave half done, and checksums."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a place for a file or folder, which takes `path`'s name only once it is whole."""
    staging = path.with_name(f".{path.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # what a killed writer left
    staging.mkdir(parents=True)
    try:
        yield staging / path.name
        if path.is_dir() and (staging / path.name).is_dir():
            path.rename(staging / f"{path.name}.old")
        (staging / path.name).replace(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with atomically(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def sha256(*paths: Path) -> str:
    """Of the files' contents, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()

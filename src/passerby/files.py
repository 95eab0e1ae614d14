"""Writing that an interruption cannot leave half done, files with fixed names, and checksums."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from passerby.errors import PasserbyError

_PARTIAL = ".partial"


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a place for a file or folder, which takes `path`'s name only once it is whole.

    A writer cannot tell whether an earlier one is dead, or on another machine. So it takes that
    one's work away, and one that was still alive fails rather than publish a part.
    """
    holder = path.with_name(f".{path.name}{_PARTIAL}")
    staging, replaced = holder / os.urandom(6).hex(), holder / "replaced"
    new, claim = staging / path.name, staging / f"{path.name}.claim"
    if holder.is_symlink():  # it came with the folder, and what it leads to would be cleared out
        holder.unlink()
    staging.mkdir(parents=True)
    try:
        claim.touch()
        _put_back(replaced, path)
        for other in set(holder.iterdir()) - {staging}:
            with suppress(FileNotFoundError):
                shutil.rmtree(other.rename(staging / f".{other.name}"), ignore_errors=True)
        yield new
        outermost = not any(folder.name.endswith(_PARTIAL) for folder in path.parents)
        if outermost:  # so that a power cut cannot leave the name without the content
            _flush(*new.rglob("*"), new)
        if not claim.exists():
            raise OSError(errno.EBUSY, "Another process is writing it", str(path))
        if path.is_dir() and new.is_dir():
            path.rename(replaced)
        new.replace(path)
        if outermost:
            _flush(path.parent)
        with suppress(FileNotFoundError):
            replaced.rename(new)
    finally:
        _put_back(replaced, path)
        shutil.rmtree(staging, ignore_errors=True)
        with suppress(OSError):
            holder.rmdir()


def _put_back(replaced: Path, path: Path) -> None:
    """A folder is replaced in two steps, and its writer may have stopped between them."""
    if replaced.exists() and not path.exists():
        replaced.rename(path)


def _flush(*paths: Path) -> None:
    for path in paths:
        with suppress(FileNotFoundError, PermissionError):  # a dangling link, or Windows's folders
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            except OSError as error:
                if error.errno not in (errno.EINVAL, errno.EBADF):  # not every file system can
                    raise
            finally:
                os.close(descriptor)


def write_text(path: Path, text: str) -> None:
    with atomically(path) as partial:
        partial.write_text(text, encoding="utf-8")


def copy_if_missing(original: Path, copy: Path) -> None:
    """A copy that is there already may have been edited since."""
    if original.is_file() and not copy.exists():
        with atomically(copy) as partial:
            shutil.copyfile(original, partial)


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def is_there(path: Path) -> bool:
    """`exists`, for a file that is looked for by a fixed name."""
    check_case(path)
    return path.exists()


def check_case(path: Path) -> None:
    """Windows takes `frames.CSV` for `frames.csv`. Here it would be passed over without a word."""
    try:
        names = os.listdir(path.parent)  # noqa: PTH208, as a folder may hold 100,000 images
    except OSError:  # whoever opens the file says why
        return
    for name in names:
        if name != path.name and name.lower() == path.name:
            other = path.with_name(name)
            if not path.exists():
                raise PasserbyError(
                    f"{other}: the name's letter case matters. Name it {path.name}."
                )
            if other.exists() and not other.samefile(path):
                raise PasserbyError(
                    f"{other}: differs from {path.name} only in letter case, and would not be "
                    f"read. Keep one, as {path.name}."
                )


def sha256(*paths: Path) -> str:
    """Of the files' contents, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()

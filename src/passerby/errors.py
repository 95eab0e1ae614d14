"""The one exception that users are meant to see."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

_FIXES = {
    errno.EACCES: "Check its owner and permissions, and those of its folder",
    errno.EPERM: "Check its owner and permissions, and those of its folder",
    errno.EROFS: "Give a place that can be written to",
    errno.ENOSPC: "Make room on the disk",
    errno.EIO: "Check the disk",
}


class PasserbyError(Exception):
    """A mistake that the user can mend. The message names the file, the cause and the fix."""


def explain(error: OSError, path: object = None) -> str:
    """`path` is named if the error names no file of its own."""
    if not (file := error.filename or path):
        return str(error)
    return f"{file}: {error.strerror or error}. {_FIXES.get(error.errno or 0, 'Check the path')}."


@contextmanager
def accessing(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PasserbyError(explain(error, path)) from None

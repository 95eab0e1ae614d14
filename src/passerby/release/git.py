"""Running git in the current folder."""

import os
import subprocess
from pathlib import Path

from passerby.errors import PasserbyError


def git(*arguments: str | Path) -> str:
    done = _run(arguments)
    if done.returncode:
        reason = os.fsdecode(done.stderr).strip().rpartition("\n")[2].rstrip(".")
        raise PasserbyError(f"git failed: {reason}. Mend that, and run the command again.")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask(*arguments: str | Path) -> str | None:
    """None if git has no answer."""
    done = _run(arguments)
    return None if done.returncode else os.fsdecode(done.stdout).strip()


def commit_of(revision: str) -> str | None:
    return ask("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def file_at(commit: str, path: Path) -> bytes | None:
    done = _run(("cat-file", "blob", f"{commit}:./{path}"))
    return None if done.returncode else done.stdout


def _run(arguments: tuple[str | Path, ...]) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        raise PasserbyError("this needs git. Install it.") from None

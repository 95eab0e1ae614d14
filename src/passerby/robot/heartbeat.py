"""The file by which a running node tells `passerby health` how it is. No library is imported."""

import json
import os
import tempfile
import time
from enum import StrEnum
from pathlib import Path

from passerby.errors import PasserbyError

STALE_S = 5.0


class State(StrEnum):
    WORKING = "working"  # frames are being processed
    WAITING = "waiting"  # no frames come
    BLIND = "blind"  # frames come, but are unfit
    FAILING = "failing"  # frames come, and the program fails on them
    DOWN = "down"  # no node, or a hung one


def heartbeat_path() -> Path:
    given = os.environ.get("PASSERBY_HEARTBEAT")
    return Path(given) if given else Path(tempfile.gettempdir(), "passerby-heartbeat.json")


def beat(state: State, reason: str) -> None:
    """The time is the monotonic clock's, since a robot sets its wall clock while it runs."""
    path = heartbeat_path()
    try:
        _replace(path, json.dumps({"state": state, "reason": reason, "clock_s": time.monotonic()}))
    except OSError as error:
        raise PasserbyError(
            f"{path}: cannot write the heartbeat ({error.strerror}). "
            "Name a writable file in PASSERBY_HEARTBEAT."
        ) from None


def _replace(path: Path, text: str) -> None:
    """In one step, but with no fsync: frames would wait for the disk, and a reboot voids a beat."""
    path.parent.mkdir(parents=True, exist_ok=True)
    new = path.with_name(f".{path.name}.{os.urandom(6).hex()}")
    try:
        new.write_text(text, encoding="utf-8")
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def last_beat() -> tuple[State, str]:
    path = heartbeat_path()
    try:
        content = json.loads(path.read_bytes())
        state, reason = State(content["state"]), str(content["reason"])
        age = time.monotonic() - content["clock_s"]
    except FileNotFoundError:
        return State.DOWN, f"no node has written {path}. Start `passerby run`."
    except (OSError, ValueError, KeyError, TypeError):
        return State.DOWN, f"{path} is no heartbeat. Check PASSERBY_HEARTBEAT."
    if not 0 <= age <= STALE_S:
        return State.DOWN, f"the node has stopped or hangs: {path} is stale. Restart it."
    return state, reason

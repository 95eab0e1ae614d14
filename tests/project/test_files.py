import subprocess
import sys

import pytest

from passerby.files import atomically, write_text

# Replaces a folder, and is killed at its nth step on the file system.
WRITER = """
import os, sys
from pathlib import Path
from passerby.files import atomically

steps = iter(range(int(sys.argv[2]), -1, -1))
def count(event, _):
    if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir") and not next(steps):
        os.kill(os.getpid(), 9)
path = Path(sys.argv[1])
sys.addaudithook(count)
with atomically(path) as folder:
    folder.mkdir()
    for name in "ab":
        (folder / name).write_text("new")
os._exit(0)
"""


def test_a_kill_at_any_step_loses_nothing(tmp_path):
    path, outcomes = tmp_path / "folder", set()
    for step in range(100):
        for name in "ab":
            write_text(path / name, "old")
        status = subprocess.call([sys.executable, "-c", WRITER, path, str(step)])
        with pytest.raises(InterruptedError), atomically(path):
            raise InterruptedError
        outcomes.add(tuple((path / name).read_text() for name in "ab"))
        assert [each.name for each in tmp_path.iterdir()] == ["folder"]
        if status == 0:
            break
    assert outcomes == {("old", "old"), ("new", "new")}


def test_of_two_writers_the_later_wins_and_the_earlier_publishes_no_part(tmp_path):
    path = tmp_path / "folder"
    earlier = atomically(path)
    folder = earlier.__enter__()
    write_text(folder / "a", "earlier")
    with atomically(path) as other:
        write_text(other / "a", "later")
        write_text(folder / "b", "earlier")
    with pytest.raises(OSError, match="Another process"):
        earlier.__exit__(None, None, None)
    assert {file.name: file.read_text() for file in path.iterdir()} == {"a": "later"}
    assert [each.name for each in tmp_path.iterdir()] == ["folder"]

"""Putting a recording under DVC's care."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.project.credentials import keep_credentials_out_of_git
from passerby.training import layout


def track(recording: Path) -> bool:
    """Run `dvc add` if the folder is in a project's `data/recordings`, and say whether it was."""
    folder = recording.absolute().parent.resolve()
    if folder.parts[-2:] != layout.OWN_RECORDINGS.parts:
        return False
    project = folder.parents[1]
    if not (project / ".dvc").is_dir():
        return False
    target = layout.OWN_RECORDINGS / recording.absolute().name
    unversioned = f"{recording}: saved, but not versioned yet."
    if not find_spec("dvc"):
        raise PasserbyError(
            f"{unversioned} Run `pip install --no-deps -r requirements.txt` in {project}, "
            f"then `dvc add {target}`."
        )
    keep_credentials_out_of_git(project)
    done = subprocess.run(
        [sys.executable, "-m", "dvc", "add", "--quiet", target],
        cwd=project,
        env=os.environ | {"DVC_NO_ANALYTICS": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise PasserbyError(f"{unversioned} Run `dvc add {target}` in {project} to see why.")
    return True

"""A DVC project of the study's own, which links to the workspace's code and recordings.

`dvc exp run` rewrites `params.yaml`, `dvc.lock` and every output where it runs. Here it can be
killed at any moment, and the workspace is as it was. Its `dvc.yaml` has no stage that makes the
recordings, so DVC neither simulates nor checks anything out through the link.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from passerby.errors import PasserbyError
from passerby.files import atomically, write_text
from passerby.study.plan import Changes
from passerby.training import layout

FOLDER = Path("data/study")
_PIPELINE = Path("dvc.yaml")
_MEASURING = ("evaluate", "benchmark")
_TRAINING = ("featurize", "train")
_CODE = "code"
# The study is of simulated data alone, so these are empty here.
_UNUSED = (layout.OWN_RECORDINGS, layout.DEPTH.own_features, layout.DEPTH.own_label_counts)
_OWN_FILES = {
    ".gitignore": f"/{_CODE}\n/data\n/.prefect\n",
    str(layout.DEPTH.own_label_counts): "{}\n",
    ".dvcignore": "__pycache__/\n*.so\n.*.partial/\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvc/config": "[core]\nanalytics = false\ncheck_update = false\n"
    '[cache]\ntype = "reflink,hardlink,copy"\n',
}


def stages(trains: bool) -> dict[str, Any]:
    every = yaml.safe_load(_PIPELINE.read_bytes())["stages"]
    return {name: every[name] for name in (_TRAINING if trains else ()) + _MEASURING}


def inputs(trains: bool, code: str) -> Iterator[Path]:
    """The workspace's files and folders that an experiment's stages read."""
    own = stages(trains).values()
    outs = [out for stage in own for out in stage["outs"]]
    made = {out if isinstance(out, str) else next(iter(out)) for out in outs}
    made.update(map(str, _UNUSED))
    for dependency in sorted({dep for stage in own for dep in stage["deps"]} - made):
        yield Path(dependency.replace("${code}", code))


class Bench:
    """Starts afresh, so nothing that an interrupted run left behind is in the way."""

    def __init__(self, code: str) -> None:
        shutil.rmtree(FOLDER, ignore_errors=True)
        content = yaml.safe_load(layout.PARAMETERS.read_bytes()) | {"code": _CODE}
        self._parameters = yaml.safe_dump(content, sort_keys=False)
        for name, text in _OWN_FILES.items():
            write_text(FOLDER / name, text)
        for empty in (layout.OWN_RECORDINGS, layout.DEPTH.own_features):
            (FOLDER / empty).mkdir(parents=True)
        (FOLDER / layout.DEPTH.simulated).symlink_to(layout.DEPTH.simulated.absolute())
        (FOLDER / _CODE).symlink_to(Path(code).absolute())
        self._reset(trains=True)
        self._call("git", "init", "--quiet")
        for key, value in {"user.name": "study", "user.email": "study@localhost"}.items():
            self._call("git", "config", key, value)
        self._call("git", "add", ".")
        self._call("git", "commit", "--quiet", "--no-verify", "--no-gpg-sign", "-m", "Baseline")

    def run(self, name: str, trains: bool, changes: Changes) -> None:
        self._reset(trains)
        settings = [f"--set-param={key}={json.dumps(value)}" for key, value in changes.items()]
        self._call(sys.executable, "-m", "dvc", "exp", "run", f"--name={name}", *settings)

    def _reset(self, trains: bool) -> None:
        """Takes back the last experiment's changes. Its features stay, in case they still fit."""
        pipeline = {
            "stages": stages(trains),
            "metrics": [str(layout.DEPTH.accuracy), str(layout.DEPTH.timing)],
        }
        write_text(FOLDER / _PIPELINE, yaml.safe_dump(pipeline, sort_keys=False))
        write_text(FOLDER / layout.PARAMETERS, self._parameters)
        borrowed = layout.DEPTH.label_counts if trains else layout.DEPTH.ungated_model
        if borrowed.exists():
            with atomically(FOLDER / borrowed) as partial:
                shutil.copyfile(borrowed, partial)

    def _call(self, *command: str) -> None:
        if subprocess.call(command, cwd=FOLDER):
            raise PasserbyError(
                f"{FOLDER}: the step above failed. Mend it and run the study again, "
                "which keeps the experiments that are done."
            )

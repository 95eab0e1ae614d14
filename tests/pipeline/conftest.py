"""A training project outside the checkout, where the real `dvc repro` has run at a small size."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from support import PARAMETERS, ROOT, edit_yaml

SIZES = {"train": 12, "validation": 6, "test": 4}
SMALL = {
    **{f"simulate.splits.{split}.recordings": count for split, count in SIZES.items()},
    **{f"simulate.splits.{split}.frames": 14 for split in SIZES},
    "train.net.steps": 300,
    "train.net.batch": 48,
    "train.net.held_out_every": 3,
    "evaluate.pictures": 2,
    "benchmark": {"frames": 4, "rounds": 1},
    # So few frames make a rough model, and a test machine's speed is not under test.
    "gate": {name: 0 if name.startswith("min") else 1 for name, _ in PARAMETERS.gate},
    "gate.min_recall": 0.25,
    "gate.max_default_fppi": 5,
    "gate.max_p99_ms": 5000,
}


class Project:
    def __init__(self, folder):
        self.folder = folder

    def __truediv__(self, name):
        return self.folder / name

    def run(self, command, check=True):
        environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        done = subprocess.run(
            command.split(), cwd=self.folder, env=environment, capture_output=True, text=True
        )
        done.output = done.stdout + done.stderr
        done.stages = re.findall(r"Running stage '(\w+)'", done.output)
        assert (done.returncode == 0) == check, done.output[-3000:]
        return done

    def set(self, changes):
        edit_yaml(self / "params.yaml", changes)

    def read(self, name):
        return json.loads((self / name).read_text())

    def rewrite(self, name, text):
        (self / name).unlink()  # DVC's files are links into its cache
        (self / name).write_text(text)


def create(folder):
    (folder / ".dvc").mkdir(parents=True)
    for name in ("dvc.yaml", "params.yaml", ".dvcignore", ".gitignore", ".dvc/config"):
        shutil.copy(ROOT / name, folder / name)
    shutil.copy(ROOT / ".dvc/.gitignore", folder / ".dvc")
    shutil.copytree(ROOT / "src/passerby", folder / "package")
    project = Project(folder)
    project.set(SMALL | {"code": "package"})
    project.run("git init --quiet")
    project.run("git config user.name test")
    project.run("git config user.email test@example.org")
    project.run("git add .")
    project.run("git commit --quiet --message start")
    return project


@pytest.fixture(scope="package")
def _server(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("prefect")):
        from passerby.pipelines.runtime import prefect_server
    with prefect_server():
        yield


@pytest.fixture(scope="package")
def trained(tmp_path_factory, _server):
    project = create(tmp_path_factory.mktemp("trained"))
    project.first_run = project.run("python -m passerby.pipelines repro")
    return project


@pytest.fixture
def project(trained, tmp_path):
    """A copy of the trained project, to spoil."""
    return Project(Path(shutil.copytree(trained.folder, tmp_path / "copy")))


@pytest.fixture
def untrained(tmp_path, _server):
    return create(tmp_path / "untrained")

"""A training project outside the checkout, where the real `dvc repro` has run at a small size."""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack, chdir
from pathlib import Path

import pytest
from small import SMALL, environment
from support import edit_yaml


class Project:
    def __init__(self, folder):
        self.folder = folder

    def __truediv__(self, name):
        return self.folder / name

    def start(self, command):
        """In a process group of its own, so that it can be killed as a whole."""
        return subprocess.Popen(
            command.split(),
            cwd=self.folder,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, command, check=True):
        done = subprocess.run(
            command.split(), cwd=self.folder, env=environment(), capture_output=True, text=True
        )
        done.output = done.stdout + done.stderr
        done.stages = re.findall(r"Running stage '([\w@]+)'", done.output)
        assert (done.returncode == 0) == check, done.output[-3000:]
        return done

    def set(self, changes):
        edit_yaml(self / "params.yaml", changes)

    def read(self, name):
        return json.loads((self / name).read_text())

    def rewrite(self, name, text):
        (self / name).write_text(text)


def create(folder):
    folder.mkdir(exist_ok=True)
    project = Project(folder)
    project.run("passerby init .")
    project.set(SMALL)
    project.run("git config user.name test")
    project.run("git config user.email test@example.org")
    project.run("git add .")
    project.run("git commit --quiet --message start")
    return project


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """To the stages it is a server of the user's. Its address is returned."""
    with ExitStack() as stack:
        with chdir(tmp_path_factory.mktemp("prefect")):
            from passerby.pipelines.server import prefect_server

            stack.enter_context(prefect_server())
        yield os.environ["PREFECT_API_URL"]


@pytest.fixture(scope="package")
def trained(tmp_path_factory, server):
    project = create(tmp_path_factory.mktemp("trained"))
    project.first_run = project.run("python -m passerby.pipelines repro depth")
    return project


@pytest.fixture
def project(trained, tmp_path):
    """A copy of the trained project, to spoil."""
    return Project(Path(shutil.copytree(trained.folder, tmp_path / "copy")))


@pytest.fixture
def untrained(tmp_path, server):
    return create(tmp_path / "untrained")

"""The package as users get it, in an environment of its own outside the checkout."""

import json
import shutil
import subprocess
import sys

import pytest
from support import EXAMPLE, ROOT

from passerby.recordings.labels import read_labels

pytestmark = pytest.mark.system  # they fetch from a package index


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    source = folder / "source"
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=source)
        (package,) = folder.glob("*.whl")
    else:
        run("git", "init", cwd=source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=a", "-c", "user.email=a@b.c", "commit", "-m", "a", cwd=source)
        package = f"git+{source.as_uri()}"
    run(sys.executable, "-m", "venv", "environment", cwd=folder)
    run("environment/bin/pip", "install", "--no-compile", package, cwd=folder)
    shutil.rmtree(source)
    return folder / "environment/bin"


def people_in(installed, recording):
    lines = run(installed / "passerby", "detect", recording, cwd=installed).splitlines()
    return json.loads(lines[0])["people"]


def test_it_detects_with_no_training_library(installed):
    packages = json.loads(run(installed / "pip", "list", "--format", "json", cwd=installed))
    training = {"cython", "dvc", "jax", "open3d-cpu", "pandas", "prefect", "scikit-learn", "scipy"}
    assert not training & {package["name"].lower() for package in packages}
    assert people_in(installed, EXAMPLE)


def test_it_finds_four_of_five_real_people(installed, real_data):
    recording = real_data / "depth/pcl-five-people"
    people = people_in(installed, recording)
    found = [
        any(abs(complex(p["x"] - label.x, p["y"] - label.y)) < 0.3 for p in people)
        for label in read_labels(recording / "labels.csv")[0]
    ]
    assert sum(found) >= 4

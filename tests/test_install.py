"""The package as users get it, in an environment of its own outside the checkout."""

import json
import sys
import tarfile
import zipfile

import pytest
from containers import run
from support import EXAMPLE

from passerby.recordings.labels import read_labels

pytestmark = pytest.mark.system  # they fetch from a package index


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "venv", "environment", cwd=folder)
    run("environment/bin/pip", "install", "--no-compile", wheel, cwd=folder)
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


def test_it_makes_a_project_with_no_training_library(installed, wheel, tmp_path):
    run(installed / "passerby", "init", tmp_path)
    assert f"passerby @ {wheel.as_uri()}" in (tmp_path / "requirements-passerby.txt").read_text()


def test_wheel_and_sdist_hold_every_file_and_what_links_lead_to(source_tree, wheel, tmp_path):
    names = run("git", "ls-files", "passerby", cwd=source_tree / "src").splitlines()
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "-o", tmp_path, cwd=source_tree)
    (sdist,) = tmp_path.glob("*.tar.gz")
    top = sdist.name.removesuffix(".tar.gz")
    with tarfile.open(sdist) as sources, zipfile.ZipFile(wheel) as built:
        assert f"{top}/setup.py" in sources.getnames()
        for name in names:
            content = (source_tree / "src" / name).read_bytes()
            assert sources.extractfile(f"{top}/src/{name}").read() == content
            assert built.read(name) == content

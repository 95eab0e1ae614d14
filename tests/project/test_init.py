import json
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
import yaml
from dvc.repo import Repo
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

from passerby.cli.main import main
from passerby.errors import PasserbyError
from passerby.project import code, creation, requirements


def files(folder):
    every = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in every}


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.fixture
def project(tmp_path):
    assert main(["init", str(tmp_path / "my project")]) == 0
    return tmp_path / "my project"


@pytest.fixture
def newer(tmp_path, monkeypatch):
    """Installs a copy of the package, for the test to change."""

    def install():
        package = tmp_path / "newer"
        shutil.copytree(code.PACKAGE, package, ignore=shutil.ignore_patterns("*.so", "*.pyc"))
        template = package / "project/template"
        monkeypatch.setattr(code, "PACKAGE", package)
        monkeypatch.setattr(code, "_PIPELINE", template / "dvc.yaml.in")
        monkeypatch.setattr(creation, "TEMPLATE", template)
        return package

    return install


def test_it_has_this_repositorys_pipeline_and_parameters(project):
    assert (project / "dvc.yaml").read_text() == (ROOT / "dvc.yaml").read_text()
    own, ours = (yaml.safe_load((at / "params.yaml").read_text()) for at in (project, ROOT))
    assert own == ours | {"code": ".passerby"}
    assert "analytics = false" in (project / ".dvc/config").read_text()


def test_git_gets_every_dependency_and_no_data(project):
    subprocess.run(["git", "add", "."], cwd=project, check=True)
    tracked = subprocess.check_output(["git", "ls-files"], cwd=project, text=True).splitlines()
    assert sorted(tracked) == sorted(files(project))
    with Repo(str(project)) as repo:
        paths = {dep.def_path for stage in repo.index.stages for dep in stage.deps}
    assert ".passerby/training/laser/samples.py" in paths
    for name in paths:
        if name.startswith(".passerby"):
            assert (project / name).exists()
            assert (code.PACKAGE / name.removeprefix(".passerby/")).exists()
    private = ["data/recordings/a/labels.csv", "data/simulated", ".dvc/config.local", "releases/1"]
    ignored = subprocess.check_output(["git", "check-ignore", *private], cwd=project, text=True)
    assert ignored.split() == private


def test_a_second_init_changes_nothing_of_the_users(project, capsys):
    for name in ("params.yaml", "dvc.yaml", "README.md", ".gitignore", ".dvc/config"):
        append(project / name, "# mine\n")
    before = files(project)
    assert main(["init", str(project)]) == 0
    assert files(project) == before
    assert "kept" not in capsys.readouterr().err


def test_a_folder_that_has_files_keeps_them(tmp_path, capsys):
    (tmp_path / ".gitignore").write_bytes(b"caf\xe9\r\n!/build/")
    (tmp_path / "requirements.txt").write_text("torch\n")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / ".gitignore").read_bytes().endswith(b"\ncaf\xe9\r\n!/build/")
    assert b"/data/simulated\n" in (tmp_path / ".gitignore").read_bytes()
    assert (tmp_path / "requirements.txt").read_text() == "torch\n"
    assert "requirements.txt.new" in capsys.readouterr().err


def test_other_code_is_refused_until_init_pins_it(project, newer):
    pins, before = project / ".passerby", files(project)
    package = newer()
    code.require_installed_code(pins)  # where it is installed, and what is compiled, do not count
    append(package / "depth/kernels/voxels.py", "# faster\n")
    with pytest.raises(PasserbyError, match=r"passerby init \."):
        code.require_installed_code(pins)
    with pytest.raises(PasserbyError, match="not the code that is running"):
        code.require_installed_code(ROOT / "src/passerby")
    creation.initialise(project)
    code.require_installed_code(pins)
    changed = [name for name, content in files(project).items() if content != before[name]]
    assert changed == [".passerby/depth/sources"]


@pytest.mark.parametrize("edited", [False, True])
def test_an_upgrade_replaces_only_what_the_user_left_alone(project, newer, edited):
    if edited:
        append(project / "dvc.yaml", "# mine\n")
    before, template = files(project), newer() / "project/template"
    for name in ("dvc.yaml.in", "params.yaml.in"):
        append(template / name, "# new\n")
    assert len(creation.initialise(project)) == 1 + edited
    after = files(project)
    assert after["params.yaml"] == before["params.yaml"]
    assert after["params.yaml.new"].endswith(b"# new\n")
    assert after["dvc.yaml"].endswith(b"# mine\n" if edited else b"# new\n")
    assert ("dvc.yaml.new" in after) == edited


def test_a_file_and_the_checkout_are_refused(tmp_path, capsys):
    (tmp_path / "src/passerby/pipelines").mkdir(parents=True)
    (tmp_path / "file").touch()
    assert main(["init", str(tmp_path)]) == main(["init", str(tmp_path / "file")]) == 1
    assert list(files(tmp_path)) == ["file"]
    assert len(capsys.readouterr().err.splitlines()) == 2


@pytest.mark.parametrize(
    ("python", "said"),
    [
        (None, "no python on PATH"),
        ("-I -S", "has no passerby. Activate"),
        ("-S", "which training needs"),
    ],
)
def test_a_wrong_python_is_named(project, tmp_path, python, said):
    if python:
        (tmp_path / "python").write_text(f'#!/bin/sh\nexec {sys.executable} {python} "$@"\n')
        (tmp_path / "python").chmod(0o755)
    done = subprocess.run(
        ["/bin/sh", ".passerby/pipelines/stage.sh", "simulate"],
        cwd=project,
        env={"PATH": str(tmp_path), "PYTHONPATH": str(code.PACKAGE.parent)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert said in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_the_requirements_are_all_that_training_needs():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = declared["optional-dependencies"]
    waiting = list(map(Requirement, declared["dependencies"] + extras["train"] + extras["ros"]))
    needed = set()
    while waiting:
        one = waiting.pop()
        for extra in {"", *one.extras}:
            if (key := (canonicalize_name(one.name), extra)) not in needed:
                needed.add(key)
                further = map(Requirement, metadata.requires(one.name) or ())
                waiting += [
                    r for r in further if not r.marker or r.marker.evaluate({"extra": extra})
                ]
    lines = [line for line in requirements.libraries().splitlines() if not line.startswith("#")]
    pins = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate()]
    assert {pin.name for pin in pins} == {name for name, _ in needed} | {"anny"}


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        (
            {"url": "https://token@a.example/p.git", "vcs_info": {"vcs": "git", "commit_id": "c0"}},
            "git+https://a.example/p.git@c0",
        ),
        (
            {"url": "ssh://git:pw@a.example/p", "vcs_info": {"vcs": "git", "commit_id": "c0"}},
            "git+ssh://git@a.example/p@c0",
        ),
        (
            {
                "url": "https://u:pw@a.example:8/p.whl?X-Amz-Signature=s",
                "archive_info": {"hashes": {"sha256": "ab"}},
            },
            "https://a.example:8/p.whl#sha256=ab",
        ),
        ({"url": "file:///my%20p", "dir_info": {"editable": True}}, "file:///my%20p"),
    ],
)
def test_passerbys_address_holds_no_credential(origin, address):
    assert Requirement(requirements.requirement(json.dumps(origin)).strip()).url == address


def test_with_no_known_address_no_index_is_asked():
    assert requirements.requirement(None) == ""

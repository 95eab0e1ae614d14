"""Against the real DVC and git. Nothing here connects to the remotes that it names."""

import shutil
import subprocess

import pytest
from dvc.config import Config
from dvc.repo import Repo
from small import environment
from support import copy_example

from passerby.pipelines.recovery import set_aside_torn_files
from passerby.project.creation import initialise
from passerby.project.credentials import keep_credentials_out_of_git
from passerby.project.versioning import track

LOCK = """schema: '2.0'
stages:
  export:
    cmd: python
    outs:
    - path: models/depth.onnx
      hash: md5
      md5: 26ab0db90d72e28ad0ba1e22ee510510
      size: 2
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    initialise(tmp_path)
    return tmp_path


def run(command):
    return subprocess.run(command, shell=True, env=environment(), capture_output=True, text=True)


def commit():
    return run("git add . && git -c user.name=a -c user.email=a@example.org commit -qm a")


def test_only_a_projects_recording_is_tracked(project):
    assert not track(copy_example(project / "elsewhere"))
    assert not track(copy_example(project / "other/data/recordings/a"))
    recording = copy_example(project / "data/recordings/a b")
    labels = (recording / "labels.csv").read_bytes()
    assert track(recording)
    shutil.rmtree(recording)
    assert run("dvc checkout 'data/recordings/a b'").returncode == 0
    assert (recording / "labels.csv").read_bytes() == labels


@pytest.mark.parametrize(
    "setting",
    ["secret_access_key 'hunter2/+,#'", "endpointurl http://me:hunter2@127.0.0.1:1"],
)
def test_a_credential_is_refused_by_git_and_moved_to_where_it_still_works(project, setting):
    run(f"dvc remote add -d store s3://bucket/path && dvc remote modify store {setting}")
    before = Config(str(project / ".dvc"))["remote"]
    assert "hunter2" in str(before)
    refused = commit()
    assert refused.returncode
    assert "holds a credential" in refused.stderr
    keep_credentials_out_of_git()
    assert Config(str(project / ".dvc"))["remote"] == before
    assert (project / ".dvc/config.local").stat().st_mode & 0o077 == 0
    assert commit().returncode == 0
    history = run("git log --patch").stdout
    assert "s3://bucket/path" in history
    assert "hunter2" not in history


def test_dvc_reads_its_lock_wherever_that_was_cut(project):
    (project / "dvc.yaml").write_text("stages: {export: {cmd: python, outs: [models/depth.onnx]}}")
    for length in [*range(0, len(LOCK), 3), len(LOCK)]:
        (project / "dvc.lock").write_text(LOCK[:length])
        set_aside_torn_files()
        with Repo() as repository:
            assert len(repository.index.stages) == 1
    assert (project / "dvc.lock").read_text() == LOCK


def test_a_torn_pointer_and_claims_are_made_again(project):
    track(recording := copy_example(project / "data/recordings/a"))
    pointer = recording.with_suffix(".dvc")
    whole = pointer.read_text()
    assert set_aside_torn_files() == []
    pointer.write_text(whole[:30])
    (project / ".dvc/tmp/rwlock").write_text("")
    assert set_aside_torn_files(project) == [recording]
    track(recording)
    assert pointer.read_text() == whole

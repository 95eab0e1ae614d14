"""Kills, a full disk, and a real Dask cluster on loopback."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client
from release.robots import eventually
from small import environment

SCHEDULER = "PASSERBY_DASK_SCHEDULER"
MODEL, UNGATED = "models/depth.onnx", "data/ungated/depth.onnx"
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


@contextmanager
def dask(*arguments, cwd):
    """With no Prefect server, and outside the project."""
    own = {k: v for k, v in environment().items() if not k.startswith("PREFECT_")}
    command = ["dask", *arguments, *LOOPBACK, "--scheduler-file=scheduler.json"]
    with subprocess.Popen(command, cwd=cwd, env=own, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", "--port=0", cwd=tmp_path))
        workers = [
            stack.enter_context(dask("worker", "--nthreads=1", "--no-nanny", cwd=tmp_path))
            for _ in range(2)
        ]
        client = Client(scheduler_file=tmp_path / "scheduler.json", set_as_default=False)
        stack.enter_context(client).wait_for_workers(2, timeout=120)
        yield client, workers


def half_simulated(project):
    return any(project.folder.glob("data/.simulated.partial/*/simulated/*/[!.]*"))


def servers_of(run):
    """Not always among its descendants: the stage that DVC chose to run first may have ended."""
    words = {"passerby.pipelines.server", str(run.pid)}
    return [p for p in psutil.process_iter(["cmdline"]) if words <= set(p.info["cmdline"] or ())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.system
def test_after_a_kill_a_cluster_that_loses_a_worker_gives_the_same_model(
    trained, untrained, cluster, monkeypatch
):
    client, workers = cluster
    monkeypatch.delenv("PREFECT_API_URL")  # as for a user who has no server
    with untrained.start("dvc repro export") as killed:
        eventually(lambda: killed.poll() is not None or half_simulated(untrained), seconds=300)
        (server,) = servers_of(killed)
        family = [server, *psutil.Process(killed.pid).children(recursive=True)]
        os.killpg(killed.pid, signal.SIGKILL)
    eventually(lambda: all(map(has_ended, family)))
    assert not (untrained / "data/simulated").exists()

    monkeypatch.setenv(SCHEDULER, client.scheduler.address)
    with untrained.start("dvc repro train") as run:

        def both_are_at_work():
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
            return all(client.processing().values()) and any(done.values())

        eventually(lambda: run.poll() is not None or both_are_at_work(), seconds=300)
        workers[0].kill()
        assert not (untrained / "data/simulated").exists()
        said = run.communicate()[0]
    assert run.returncode == 0, said[-3000:]
    assert (untrained / UNGATED).read_bytes() == (trained / MODEL).read_bytes()
    assert not list(untrained.folder.rglob("*.partial"))


def test_a_worker_with_other_files_or_code_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    from passerby.errors import PasserbyError
    from passerby.pipelines import cluster

    software = cluster._software()
    with pytest.raises(PasserbyError, match="does not see this folder"):
        cluster._perform_in(tmp_path, "proof", software, b"")
    (tmp_path / "proof").touch()
    with pytest.raises(PasserbyError, match="has another numpy"):
        cluster._perform_in(tmp_path, "proof", software | {"numpy": "1.0"}, b"")


def test_a_write_that_fails_keeps_the_model_and_the_next_run_mends_dvcs_files(trained, project):
    limit = (trained / MODEL).stat().st_size // 2
    done = subprocess.run(
        [sys.executable, "-B", "-m", "passerby.pipelines", "export"],
        cwd=project.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    assert (project / MODEL).read_bytes() == (trained / MODEL).read_bytes()

    lock = (project / "dvc.lock").read_text()
    project.rewrite("dvc.lock", lock[: lock.rindex("md5:") + 2])
    project.rewrite(".dvc/tmp/rwlock", "")
    assert project.run("python -m passerby.pipelines repro depth").stages == ["export"]
    assert (project / MODEL).read_bytes() == (trained / MODEL).read_bytes()

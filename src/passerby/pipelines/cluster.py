"""A Dask cluster as a stage's workers. They need the project's folder, but no Prefect server."""

import os
import socket
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import chdir, contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker

from passerby.errors import PasserbyError
from passerby.files import write_text
from passerby.pipelines import SCHEDULER, SCRATCH
from passerby.pipelines.workers import Workers, perform
from passerby.project.code import pins

_SHAPE_RESULTS = ("anny", "numpy", "onnxruntime", "open3d-cpu", "scipy")
_ONE_FOLDER_AT_A_TIME = threading.Lock()  # a worker's threads share a working directory


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    project, software = Path.cwd(), _software()
    proof = SCRATCH / f"shared-{os.urandom(6).hex()}"

    def run(work: bytes) -> list[Any]:
        try:
            task = client.submit(_perform_in, project, proof, software, work, pure=False)
            return list(task.result())
        except KilledWorker:
            raise PasserbyError(
                f"{address}: each worker that took a task died. See their logs and memory limit."
            ) from None
        except CancelledError:
            raise PasserbyError(f"{address}: the scheduler is gone. Run again.") from None

    with _connect(address) as client:
        write_text(proof, "")
        try:
            yield run
        finally:
            proof.unlink(missing_ok=True)


def _connect(address: str) -> Any:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError):
        raise PasserbyError(
            f"{address}: no Dask scheduler answers. Start it, or mend or unset {SCHEDULER}."
        ) from None
    try:
        client.run_on_scheduler(_software)
        workers = client.run(_software)
    except ImportError as error:
        client.close()
        raise PasserbyError(
            f"{address}: {error}. Install passerby and requirements.txt for the scheduler and "
            "every worker."
        ) from None
    if not workers:
        print(f"{address} has no worker yet. Waiting for one.", file=sys.stderr)
    return client


@cache  # as it was imported, if a worker outlives an upgrade
def _software() -> dict[str, object]:
    return {"passerby": pins()} | {name: metadata.version(name) for name in _SHAPE_RESULTS}


def _perform_in(project: Path, proof: Path, software: dict[str, object], work: bytes) -> list[Any]:
    """Checks with each task, since a worker may join at any time."""
    worker = f"the Dask worker on {socket.gethostname()}"
    if not (project / proof).exists():
        raise PasserbyError(
            f"{project}: {worker} does not see this folder. "
            "Mount it on every worker, writable and at this same path."
        )
    if other := [name for name, own in _software().items() if own != software[name]]:
        raise PasserbyError(
            f"{worker} has another {', '.join(other)}. Install the same there, and restart it."
        )
    with _ONE_FOLDER_AT_A_TIME, chdir(project):
        return perform(work)

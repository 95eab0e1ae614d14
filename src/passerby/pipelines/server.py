"""A Prefect server on loopback, for those who have none.

It takes seconds to start, so the stages of one `dvc repro` share it. It keeps nothing, and ends
with the run, however that ends.
"""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from passerby.files import write_text
from passerby.pipelines import SCRATCH

LOG = SCRATCH / "server.log"
_POLL_S = 0.25


@contextmanager
def prefect_server() -> Iterator[None]:
    """Sets PREFECT_API_URL, unless the user has. Prefect reads that when it is imported."""
    if os.environ.get("PREFECT_API_URL"):
        yield
        return
    owner = _whole_run()
    record = SCRATCH.absolute() / f"server-{owner.pid}-{owner.create_time():.0f}"
    if not record.exists():
        _start(owner.pid, record)
    os.environ["no_proxy"] = f"127.0.0.1,{os.environ.get('no_proxy') or os.getenv('NO_PROXY', '')}"
    os.environ["PREFECT_API_URL"] = record.read_text()
    try:
        yield
    finally:
        del os.environ["PREFECT_API_URL"]
        if owner.pid == os.getpid():
            record.unlink(missing_ok=True)


def _whole_run() -> psutil.Process:
    """DVC's process if this is one of its stages, and else this one."""
    process = psutil.Process()
    with suppress(psutil.Error):
        while "DVC_STAGE" in process.environ() and (parent := process.parent()):
            process = parent
    return process


def _start(owner: int, record: Path) -> None:
    """Does not wait. Requests queue at the socket, while the stage imports its libraries."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        write_text(record, f"http://127.0.0.1:{listener.getsockname()[1]}/api")
        with LOG.open("wb") as log:
            subprocess.Popen(
                [sys.executable, "-m", __name__, str(listener.fileno()), str(owner), record],
                env={k: v for k, v in os.environ.items() if not k.startswith("PREFECT_")},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[listener.fileno()],
                start_new_session=True,  # so that it outlives a kill, to clean up
            )


def _serve(listener: socket.socket, database: Path) -> None:
    os.environ.update(
        PREFECT_SERVER_DATABASE_CONNECTION_URL=f"sqlite+aiosqlite:///{database}",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
        PREFECT_SERVER_UI_ENABLED="false",
    )
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=True, final=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


def _is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def _main(listener: socket.socket, owner: int, record: Path) -> None:
    with TemporaryDirectory(prefix="passerby-", ignore_cleanup_errors=True) as folder:
        arguments = listener, Path(folder, "prefect.db")
        server = threading.Thread(target=_serve, args=arguments, daemon=True)
        server.start()
        with suppress(psutil.NoSuchProcess):
            run = psutil.Process(owner)
            while server.is_alive() and record.exists() and _is_alive(run):
                time.sleep(_POLL_S)
    record.unlink(missing_ok=True)
    os._exit(0)  # the database's threads would keep the process


if __name__ == "__main__":
    _main(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]), Path(sys.argv[3]))

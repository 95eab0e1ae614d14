"""Prefect's part: a server for the run, and work fanned out over processes."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from typing import Any

from prefect import Flow, Task
from prefect.cache_policies import NO_CACHE
from prefect.futures import as_completed
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.task_runners import ProcessPoolTaskRunner
from prefect.utilities.annotations import quote
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from passerby.errors import PasserbyError
from passerby.training.parameters import Parameters

_MAX_TASKS = 48  # each costs a tenth of a second of bookkeeping
_MAX_DEFAULT_WORKERS = 8
_RETRIES = 2
_SERVER_TIMEOUT_S = 180


@contextmanager
def prefect_server() -> Iterator[None]:
    """The user's server if they name one, or else one on loopback that child processes share."""
    if os.environ.get("PREFECT_API_URL"):
        yield
        return
    from prefect.server.api.server import SubprocessASGIServer

    os.environ["no_proxy"] = f"127.0.0.1,{os.environ.get('no_proxy') or os.getenv('NO_PROXY', '')}"
    server = SubprocessASGIServer()
    server.start(timeout=_SERVER_TIMEOUT_S)
    os.environ["PREFECT_API_URL"] = server.api_url
    try:
        with temporary_settings({PREFECT_API_URL: server.api_url}):
            yield
    finally:
        del os.environ["PREFECT_API_URL"]
        server.stop()


def run_flow(stage: Flow[[], None], parameters: Parameters) -> None:
    workers = parameters.workers or min(len(os.sched_getaffinity(0)), _MAX_DEFAULT_WORKERS)
    with prefect_server():
        stage.with_options(task_runner=ProcessPoolTaskRunner(max_workers=workers))()


def fan_out(function: Callable[[Any], Any], items: Sequence[Any], title: str) -> list[Any]:
    """`function` of each item, in order. It may be run again after a fault, so it is idempotent."""
    task = Task(
        _call,
        name=title,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=_RETRIES,
        retry_condition_fn=lambda _task, _run, state: not isinstance(state.data, PasserbyError),
    )
    size = ceil(len(items) / _MAX_TASKS)
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    futures = [task.submit(quote(partial(_apply, function, batch))) for batch in batches]
    with tqdm(desc=title, total=len(items), unit="recording") as progress:
        for future in as_completed(futures):
            progress.update(len(future.result()))
    return [result for future in futures for result in future.result()]


def _call(work: Any) -> list[Any]:
    return list(work())


def _apply(function: Callable[[Any], Any], batch: Sequence[Any]) -> list[Any]:
    with threadpool_limits(1):  # the workers fill the cores already
        return list(map(function, batch))

"""Prefect's part: a stage's flow, and its work fanned out as tasks.

A task is a thread here that waits for a worker. So no worker has to reach Prefect's server.
"""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from math import ceil
from typing import Any

import cloudpickle
from prefect import Flow, Task, get_client
from prefect.cache_policies import NO_CACHE
from prefect.futures import as_completed
from prefect.task_runners import ThreadPoolTaskRunner
from prefect.utilities.annotations import quote
from tqdm import tqdm

from passerby.errors import PasserbyError
from passerby.pipelines import SCHEDULER
from passerby.pipelines.server import LOG
from passerby.pipelines.workers import Workers, local_workers
from passerby.training.parameters import Parameters

_MAX_TASKS = 48  # each costs some bookkeeping
_MAX_DEFAULT_WORKERS = 8
_RETRIES = 2

_workers: ContextVar[Callable[[], Workers]] = ContextVar("workers")


def run_flow(stage: Flow[[str], None], task: str, parameters: Parameters) -> None:
    logging.getLogger("EventsWorker").setLevel(logging.ERROR)  # it warns at each quick exit
    with _provide_workers(parameters) as threads:
        _require_server()
        stage.with_options(task_runner=ThreadPoolTaskRunner(threads))(task)


def fan_out(function: Callable[[Any], Any], items: Sequence[Any], title: str) -> list[Any]:
    """`function` of each item, in order. It may be run again after a fault, so it is idempotent."""
    workers = _workers.get()()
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
    works = (cloudpickle.dumps((function, batch)) for batch in batches)
    futures = [task.submit(quote(partial(workers, work))) for work in works]
    with tqdm(desc=title, total=len(items), unit="recording") as progress:
        for future in as_completed(futures):
            progress.update(len(future.result()))
    return [result for future in futures for result in future.result()]


def _call(work: Any) -> list[Any]:
    return list(work())


@contextmanager
def _provide_workers(parameters: Parameters) -> Iterator[int]:
    """Yields how many tasks to have under way at once."""
    with ExitStack() as stack:
        if address := os.environ.get(SCHEDULER):

            @cache
            def connect() -> Workers:  # only in a stage that fans out
                from passerby.pipelines.cluster import cluster_workers

                return stack.enter_context(cluster_workers(address))

            _workers.set(connect)
            yield _MAX_TASKS
        else:
            count = parameters.workers or min(len(os.sched_getaffinity(0)), _MAX_DEFAULT_WORKERS)
            local = stack.enter_context(local_workers(count))
            _workers.set(lambda: local)
            yield count + 1  # so that one is always waiting


def _require_server() -> None:
    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise PasserbyError(
                f"Prefect's server does not answer ({type(error).__name__}). "
                f"Check PREFECT_API_URL if you have set it, and else see {LOG}."
            )

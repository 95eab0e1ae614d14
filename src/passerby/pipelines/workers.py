"""Processes on this machine that do a stage's work. They know nothing of Prefect."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, Protocol

from threadpoolctl import threadpool_limits

from passerby.errors import PasserbyError
from passerby.training import layout


class Workers(Protocol):
    def __call__(self, work: bytes) -> list[Any]:
        """Waits for a worker to `perform` it. Many threads call this at once."""


def perform(work: bytes) -> list[Any]:
    """`work` is a pickled function and the items to give it."""
    function, items = pickle.loads(work)
    with threadpool_limits(1):  # the workers fill the cores already
        return list(map(function, items))


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """They are forked, which spares each the imports. So enter this before any thread starts."""

    def run(work: bytes) -> list[Any]:
        try:
            return pool.submit(perform, work).result()
        except BrokenProcessPool:
            raise PasserbyError(
                "a worker was killed, perhaps for want of memory. "
                f"Run again, with fewer `workers` in {layout.PARAMETERS} if need be."
            ) from None

    with ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _follow_parent) as pool:
        pool.submit(int).result()  # the first task starts them all
        yield run


def _follow_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback
    threading.Thread(target=wait, daemon=True).start()

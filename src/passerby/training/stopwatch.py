"""Timing on one core, which every task's benchmark shares."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from tqdm import tqdm

Reading = TypeVar("Reading")
Times = dict[str, float]  # milliseconds, by step
Summary = tuple[Times, dict[str, Times]]  # the headline figures, and each step's


def time_recordings(
    recordings: Sequence[Path], count: int, time_one: Callable[[Path, int], list[Times]]
) -> pd.DataFrame:
    """A row for each of about `count` readings, taken evenly from the recordings."""
    chosen = recordings[:count]
    each = ceil(count / len(chosen))
    with one_core():
        rows = [row for path in tqdm(chosen, desc="time") for row in time_one(path, each)]
    return pd.DataFrame(rows)


def best_of(
    rounds: int, readings: Sequence[Reading], time_once: Callable[[Reading], Times]
) -> list[Times]:
    """A reading's time is the best of its rounds, which takes out what other processes did."""
    takes = zip(*([time_once(each) for each in readings] for _ in range(rounds)), strict=True)
    return [{step: min(take[step] for take in each) for step in each[0]} for each in takes]


def time_laps(work: Callable[[Callable[[str], None]], object]) -> Times:
    """`work` is given a function to call with the name of each step that it has finished."""
    ends = {"start": time.perf_counter()}
    work(lambda step: ends.update({step: time.perf_counter()}))
    total = time.perf_counter() - ends["start"]
    steps = dict(zip(list(ends)[1:], np.diff(list(ends.values())), strict=True))
    return {name: seconds * 1e3 for name, seconds in (steps | {"total": total}).items()}


def summarise_times(times: pd.DataFrame) -> Summary:
    steps = pd.DataFrame({"mean_ms": times.mean(), "p99_ms": times.quantile(0.99)}).round(3)
    return steps.loc["total"].to_dict(), steps.to_dict("index")


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)

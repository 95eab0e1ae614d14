"""Everything is timed in a process of its own, so that its peak memory is its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

PASSERBY = Path(sys.executable).with_name("passerby")

# A child's peak memory starts at its parent's, so the parent has to be a small one.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    lines: list[str]


class Calls(NamedTuple):
    """The CPU seconds of each item, of which `model` is onnxruntime's mean part."""

    each: np.ndarray
    model: float
    peak_mb: float

    @property
    def mean(self):
        return self.each.mean()


def run(*command, rounds=1, **environment):
    """By the wall clock, and the best of the rounds."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    runs = []
    for _ in range(rounds):
        done = subprocess.run(launch, capture_output=True, text=True, env=os.environ | environment)
        if done.returncode:
            sys.exit(done.stderr)
        *lines, last = done.stdout.splitlines()
        seconds, kibibytes = map(float, last.split())
        runs.append(Run(seconds, kibibytes * 1024 / 1e6, lines))
    return min(runs)


def calls(job, *arguments):
    """Runs a function of jobs.py on one core."""
    one_core = "taskset", "-c", max(os.sched_getaffinity(0))
    script = sys.executable, "-m", "benchmarks.suite.jobs", job, *arguments
    done = run(*one_core, *script, OMP_NUM_THREADS="1")
    each, model = json.loads(done.lines[-1])
    return Calls(np.array(each), model, done.peak_mb)

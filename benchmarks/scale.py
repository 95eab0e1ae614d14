"""Time and memory from recordings to a gated model, at the size of the paper's data or a share.

Give a scratch project from `passerby init`, whose parameters this changes. Simulating the
recordings is not timed.
"""

import argparse
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import pairwise
from math import ceil
from pathlib import Path

import psutil
import yaml

from passerby.training import layout

FRAMES = {"train": 15309, "validation": 1600, "test": 8201}
UNTIMED = "simulate"


def resize(share):
    parameters = yaml.safe_load(layout.PARAMETERS.read_text())
    for name, split in parameters["simulate"]["splits"].items():
        split["recordings"] = ceil(share * FRAMES[name] / split["frames"])
    layout.PARAMETERS.write_text(yaml.safe_dump(parameters, sort_keys=False))


def watch_memory(process, peaks):
    """Of the whole tree of processes, with shared pages counted once."""
    while process.poll() is None:
        with suppress(psutil.Error):
            peaks.append(sum(one.memory_full_info().pss for one in process.children(True)))
        time.sleep(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--share", type=float, default=1)
    options = parser.parse_args()
    os.chdir(options.project)
    resize(options.share)
    subprocess.run(["dvc", "repro", UNTIMED], check=True)

    starts, peaks = {"start-up": time.monotonic()}, []
    command = [sys.executable, "-m", "passerby.pipelines", "repro", "depth"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        threading.Thread(target=watch_memory, args=(run, peaks)).start()
        for line in run.stdout:
            print(line, end="")
            if stage := re.match(r"Running stage '(\w+)'", line):
                starts[stage[1]] = time.monotonic()
    times = [*starts.values(), time.monotonic()]
    for stage, (start, end) in zip(starts, pairwise(times), strict=True):
        print(f"{stage:16}{end - start:6.0f} s")
    print(f"{'all':16}{times[-1] - times[0]:6.0f} s, {max(peaks) / 1e9:.1f} GB at most")
    print("Every gate passed." if run.returncode == 0 else "The run did not pass its gates.")


if __name__ == "__main__":
    main()

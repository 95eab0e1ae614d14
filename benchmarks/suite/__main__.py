"""Times each feature through each interface, beside a peer or a floor: see docs/speed.md."""

import argparse
import os
import platform
import re
import secrets
import sys
import tempfile
from pathlib import Path

from benchmarks.suite import command, library, services
from benchmarks.suite.inputs import Inputs
from benchmarks.suite.table import HEADER, Missing

REPORT = Path("reports/bench.md")
SECTIONS = {
    "depth": library.depth,
    "pcl": library.pcl,
    "real": library.real,
    "clouds": library.clouds,
    "tracking": library.tracking,
    "laser": library.laser,
    "places": library.places,
    "start": command.start,
    "formats": command.formats,
    "maps": command.maps,
    "node": services.node,
    "container": services.container,
    "pipeline": services.pipeline,
}


def lines(sections, inputs):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    yield (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"Python {platform.python_version()}, seed {inputs.seed}.\n"
    )
    yield HEADER
    skipped = []
    for name in sections:
        try:
            yield from map(str, SECTIONS[name](inputs))
        except Missing as lack:
            skipped.append(f"\nSkipped `{name}`: {lack}")
    yield from skipped


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.suite", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="default: new")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}. Give any of: {', '.join(SECTIONS)}")
    REPORT.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, REPORT.open("w") as report:
        for line in lines(options.sections or SECTIONS, Inputs(Path(scratch), options.seed)):
            for stream in (sys.stdout, report):
                print(line, file=stream, flush=True)


if __name__ == "__main__":
    main()

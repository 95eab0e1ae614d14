"""A training project at a size that tests can afford."""

import os
import sys
from pathlib import Path

from support import PARAMETERS


def _loose(gate):
    return {name: 0 if name.startswith("min") else 5000 for name, _ in gate}


SIZES = {"train": 12, "validation": 6, "test": 4}
SMALL = {
    **{f"simulate.splits.{split}.recordings": count for split, count in SIZES.items()},
    **{f"simulate.splits.{split}.frames": 14 for split in SIZES},
    "train.net.steps": 300,
    "train.net.batch": 48,
    "train.net.held_out_every": 3,
    "evaluate.pictures": 2,
    "benchmark": {"frames": 4, "rounds": 1},
    # So few frames make a rough model, and a test machine's speed is not under test.
    "gate": {name: 0 if name.startswith("min") else 1 for name, _ in PARAMETERS.gate},
    "gate.min_recall": 0.25,
    "gate.max_default_fppi": 5,
    "gate.max_p99_ms": 5000,
    **{f"laser.simulate.splits.{split}.recordings": n // 2 for split, n in SIZES.items()},
    **{f"laser.simulate.splits.{split}.buildings": 2 for split in SIZES},
    "laser.methods.net.net.steps": 300,
    "laser.evaluate.pictures": 2,
    "laser.benchmark": {"scans": 10, "rounds": 1},
    "laser.gate": _loose(PARAMETERS.laser.gate),
    "laser.gate.min_average_precision": 0.15,
    **{f"places.simulate.splits.{split}.recordings": n // 2 for split, n in SIZES.items()},
    "places.methods.net.net.steps": 300,
    "places.featurize.simulated_cells": 600,
    "places.featurize.own_cells": 600,
    "places.evaluate": {"cells": 300, "pictures": 1},
    "places.benchmark": {"scans": 10, "rounds": 1},
    "places.gate": _loose(PARAMETERS.places.gate),
    "places.gate.min_accuracy": 0.4,
}


def environment(programs=Path(sys.executable).parent):
    """As after `activate`. Without bytecode, each stage would compile its libraries anew."""
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return inherited | {"PATH": f"{programs}:{os.environ['PATH']}", "DVC_NO_ANALYTICS": "1"}

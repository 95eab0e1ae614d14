"""A training project at a size that tests can afford."""

import os
import sys
from pathlib import Path

from support import PARAMETERS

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
}


def environment(programs=Path(sys.executable).parent):
    """As after `activate`. Without bytecode, each stage would compile its libraries anew."""
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return inherited | {"PATH": f"{programs}:{os.environ['PATH']}", "DVC_NO_ANALYTICS": "1"}

"""Each task has its own module for a part of the work, with the same functions as the others'.

| part | has |
|---|---|
| `simulation` | `simulate_recording(destination, settings, split, index)` |
| `audit` | `audit(path, settings)` |
| `label_rules` | `check_labels(audits, settings, own)` |
| `samples` | `CLASSES`, and `featurize`, whose arguments are other for depth |
| `evaluation` | `evaluate(model, recordings, parameters, fan_out)` |
| `timing` | `benchmark(model, recordings, parameters)` |
"""

from importlib import import_module
from typing import Any


def part(task: str, name: str) -> Any:
    """Imported on demand, so that a stage waits for no other task's libraries."""
    if name == "simulation":
        return import_module(f"passerby.simulation.{task}.recording")
    package = "passerby.training" if task == "depth" else f"passerby.training.{task}"
    return import_module(f"{package}.{name}")

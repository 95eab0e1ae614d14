"""`passerby selftest`."""

from pathlib import Path

from passerby.release.selftest import self_test


def run(model: Path | None, budget_ms: float) -> None:
    print(self_test(model, budget_ms))

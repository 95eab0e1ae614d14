"""Takes the user's recordings into the pipeline."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from passerby.training import splits
from passerby.training.audit import audit
from passerby.training.label_rules import check_labels
from passerby.training.matching import FanOut
from passerby.training.parameters import Parameters


def admit(
    recordings: Sequence[Path],
    ledger: Sequence[splits.Entry],
    parameters: Parameters,
    fan_out: FanOut,
) -> tuple[list[splits.Entry], dict[str, Any]]:
    """The new ledger and what each split holds, unless a label breaks a rule."""
    audits = fan_out(partial(audit, settings=parameters.validation), recordings, "validate")
    arrivals = [
        splits.Arrival(
            splits.describe(one.path), one.rows.frame.nunique(), not one.rows.nobody.all()
        )
        for one in audits
    ]
    entries = splits.assign(ledger, arrivals, parameters.own)
    audits = [replace(one, split=entry.split) for one, entry in zip(audits, entries, strict=False)]
    counts = check_labels(audits, parameters.validation, own=True)
    for split, held in counts.items():
        held["recordings"] = [one.path.name for one in audits if one.split == split]
        print(
            f"Your {split} split: {held['frames']} frames in {len(held['recordings'])} recordings."
        )
    return entries, counts

"""Takes the user's recordings into the pipeline."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from passerby.training import layout, splits
from passerby.training.audit import Audit
from passerby.training.contents import content_digest
from passerby.training.matching import FanOut
from passerby.training.parameters import Parameters
from passerby.training.parts import part


def admit(
    recordings: Sequence[Path],
    ledger: Sequence[splits.Entry],
    parameters: Parameters,
    fan_out: FanOut,
    task: str = "depth",
) -> tuple[list[splits.Entry], dict[str, Any]]:
    """The new ledger and what each split holds, unless a label breaks a rule."""
    audits = _audit(task, recordings, parameters, fan_out)
    arrivals = [
        splits.Arrival(splits.describe(one.path), one.frames, one.has_people) for one in audits
    ]
    entries = splits.assign(ledger, arrivals, parameters.own, layout.of(task))
    audits = [replace(one, split=entry.split) for one, entry in zip(audits, entries, strict=False)]
    counts = part(task, "label_rules").check_labels(audits, parameters.validation, own=True)
    for split, held in counts.items():
        paths = [one.path for one in audits if one.split == split]
        held |= _listing(paths)
        print(f"Your {split} split: {held['frames']} frames in {len(paths)} recordings.")
    return entries, counts


def admit_maps(maps: Sequence[Path], parameters: Parameters, fan_out: FanOut) -> dict[str, Any]:
    """They need no ledger, since each map's `split.yaml` says what is tested on."""
    audits = _audit("places", maps, parameters, fan_out)
    counts: dict[str, Any] = part("places", "label_rules").check_labels(
        audits, parameters.validation, own=True
    )
    for split, held in counts.items():
        paths = [one.path for one in audits if split in set(one.rows.part)]
        print(f"Your {split} split: {sum(held.values())} cells in {len(paths)} maps.")
        held |= _listing(paths)
    return counts


def _audit(
    task: str, recordings: Sequence[Path], parameters: Parameters, fan_out: FanOut
) -> list[Audit]:
    audit = partial(part(task, "audit").audit, settings=parameters.validation)
    return fan_out(audit, recordings, "validate")


def _listing(recordings: Sequence[Path]) -> dict[str, Any]:
    """Later stages depend on this digest, so another task's recordings never make them stale."""
    digest = hashlib.sha256("".join(map(content_digest, recordings)).encode()).hexdigest()
    return {"recordings": [path.name for path in recordings], "sha256": digest}

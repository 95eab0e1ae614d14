"""The rules that a depth camera's labels must keep."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from passerby.recordings.labels import IGNORED_OCCLUSION, POSTURES
from passerby.training import layout, rules
from passerby.training.audit import Audit
from passerby.training.parameters import ValidateSettings


def check_labels(
    audits: Sequence[Audit], settings: ValidateSettings, own: bool = False
) -> dict[str, Any]:
    """Raise if a rule is broken; otherwise count what the labels hold.

    The user's `own` recordings need no balance of postures, since simulation supplies that.
    """
    splits = layout.OWN_SPLIT_NAMES if own else layout.SPLITS
    rows, people = rules.rows_and_people(audits)
    counted = people[~(people.occlusion >= IGNORED_OCCLUSION)]
    counts = pd.crosstab(counted.split, counted.posture)
    counts = counts.reindex(index=splits, columns=POSTURES, fill_value=0)
    balance = rules.balance(counts, layout.DEPTH, settings.min_posture_share, "people")
    rules.require_kept(
        (rows, rules.row_rules("has no depth image. Restore the image or remove the row.")),
        (people, _person_rules(settings)),
        *([] if own else [balance]),
        rules.one_split_only(audits),
    )
    return {
        split: {"frames": rules.frames_in(audits, split), **counts.loc[split].to_dict()}
        for split in splits
    }


def _person_rules(settings: ValidateSettings) -> rules.Rules:
    low, high = settings.height_m
    unsupported = "the depth image has nothing at ({x:g}, {y:g}). Check the position and the mount."
    return rules.person_rules(settings, ("x", "y", "height", "posture"), unsupported) | {
        "height": (
            rules.between("height", low, high),
            f"height {{height:g}} is not within {low:g} to {high:g}. Give it in metres.",
        ),
        "occlusion": (
            rules.between("occlusion", 0, 1),
            "occlusion {occlusion:g}. Give the hidden share, from 0 to 1.",
        ),
        "posture": (
            rules.among("posture", POSTURES),
            f"posture {{posture!r}}. Use {', '.join(POSTURES)}.",
        ),
    }

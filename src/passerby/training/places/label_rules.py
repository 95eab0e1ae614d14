"""The rules that a painted map must keep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from passerby.recordings.maps import PLACES
from passerby.recordings.painting import PAINTING
from passerby.training import layout, rules
from passerby.training.audit import Audit
from passerby.training.parameters import ValidateSettings


def check_labels(
    audits: Sequence[Audit], settings: ValidateSettings, own: bool = False
) -> dict[str, Any]:
    """Raise if a rule is broken; otherwise count each split's cells of each place.

    The user's `own` maps need no balance of places, and each may be in both splits.
    """
    splits = layout.OWN_SPLIT_NAMES if own else layout.SPLITS
    rows = rules.all_rows(audits).astype({"cells": int})
    counts = rows.groupby(["part" if own else "split", "place"]).cells.sum().unstack(fill_value=0)
    counts = counts.reindex(index=splits, columns=PLACES, fill_value=0)
    paintings = [{"where": one.path / PAINTING, "free_share": 1.0, **one.facts} for one in audits]
    balance = rules.balance(counts, layout.PLACES, settings.min_place_share, "cells")
    if own:  # a map with a part for testing may have no copy at all
        audits = [
            replace(one, split=str(one.path) if "test" in set(one.rows.part) else "")
            for one in audits
        ]
    rules.require_kept(
        (pd.DataFrame(paintings), _painting_rules(settings)),
        *([] if own else [balance]),
        rules.one_split_only(audits),
    )
    return {split: counts.loc[split].to_dict() for split in splits}


def _painting_rules(settings: ValidateSettings) -> rules.Rules:
    return {
        "size": (rules.among("fits", [True]), "{misfit}"),
        "on free cells": (
            rules.between("free_share", settings.min_free_share, None),
            f"{{free_share:.0%}} of the paint is on free cells, under {settings.min_free_share:.0%}"
            ". Paint the floor of this very map, and check `negate` in map.yaml.",
        ),
    }

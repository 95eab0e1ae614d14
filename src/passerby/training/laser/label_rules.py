"""The rules that a laser's labels must keep."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from passerby.recordings.scans import REGION
from passerby.training import layout, rules
from passerby.training.audit import Audit
from passerby.training.parameters import ValidateSettings


def check_labels(
    audits: Sequence[Audit], settings: ValidateSettings, own: bool = False
) -> dict[str, Any]:
    """Raise if a rule is broken; otherwise count what the labels hold."""
    rows, people = rules.rows_and_people(audits)
    rows["ignores_no_spot"] = rows.ignored & rows.nobody
    regions = [{"where": one.path / REGION, **one.facts} for one in audits if one.facts]
    unsupported = "the scan has no return at ({x:g}, {y:g}). Check the position, or set ignore."
    rules.require_kept(
        (rows, rules.row_rules("has no scan. Correct the number or remove the row.")),
        (rows, _ignore_rules()),
        (people, rules.person_rules(settings, ("x", "y"), unsupported)),
        (pd.DataFrame(regions), _region_rules()),
        rules.one_split_only(audits),
    )
    return {
        split: {
            "frames": rules.frames_in(audits, split),
            "people": int((~people.ignored[people.split == split]).sum()),
            "ignored": int(people.ignored[people.split == split].sum()),
        }
        for split in (layout.OWN_SPLIT_NAMES if own else layout.SPLITS)
    }


def _ignore_rules() -> rules.Rules:
    return {
        "ignore": (rules.among("flag_is_known", [True]), "ignore is {ignore!r}. Give 0 or 1."),
        "ignored spot": (
            rules.among("ignores_no_spot", [False]),
            "ignores no spot. Give x and y, or leave the frame out.",
        ),
    }


def _region_rules() -> rules.Rules:
    return {
        "region": (
            rules.between("returns_inside", 1, None),
            "no scan has a return inside it. Give its corners in metres, in the laser's frame.",
        )
    }

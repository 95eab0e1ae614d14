"""The rules that labels must keep, checked by Great Expectations."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import great_expectations as gx
import great_expectations.expectations as gxe
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig

from passerby.errors import PasserbyError
from passerby.recordings.labels import IGNORED_OCCLUSION, POSTURES
from passerby.training import layout
from passerby.training.audit import Audit
from passerby.training.parameters import ValidateSettings

_SHOWN = 20
logging.getLogger(ProgressBarsConfig.__module__).setLevel(logging.WARNING)  # INFO on import

# A rule is an expectation with its name and message, in which {column} stands for a row's value.
Rules = dict[str, tuple[Any, str]]


def check_labels(
    audits: Sequence[Audit], settings: ValidateSettings, own: bool = False
) -> dict[str, Any]:
    """Raise if a rule is broken; otherwise count what the labels hold.

    The user's `own` recordings need no balance of postures, since simulation supplies that.
    """
    splits = layout.OWN_SPLIT_NAMES if own else layout.SPLITS
    rows = pd.concat([audit.rows.assign(split=audit.split) for audit in audits], ignore_index=True)
    rows["where"] = rows.file + ", row " + rows.row.astype(str)
    rows["rows_of_frame"] = rows.groupby(["file", "frame"]).row.transform("size").where(rows.nobody)
    people = rows[~rows.nobody].assign(
        range=lambda t: (t.x**2 + t.y**2) ** 0.5,
        spot=lambda t: t.x.round(2).astype(str) + "," + t.y.round(2).astype(str),
    )
    counted = people[~(people.occlusion >= IGNORED_OCCLUSION)]
    counts = pd.crosstab(counted.split, counted.posture)
    counts = counts.reindex(index=splits, columns=POSTURES, fill_value=0)
    problems = [
        *_broken(rows, _row_rules()),
        *_broken(people, _person_rules(settings)),
        *(() if own else _broken(_balance(counts), _balance_rules(settings))),
        *_broken(_sharing(audits), _split_rules()),
    ]
    if problems:
        more = [f"and {len(problems) - _SHOWN} more"] if len(problems) > _SHOWN else []
        raise PasserbyError("\n".join([*problems[:_SHOWN], *more]))
    frames = rows.drop_duplicates(["file", "frame"]).split.value_counts()
    return {
        split: {"frames": int(frames.get(split, 0)), **counts.loc[split].to_dict()}
        for split in splits
    }


def _between(column: str, low: float | None, high: float | None) -> Any:
    return gxe.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high)


def _among(column: str, values: Sequence[object]) -> Any:
    return gxe.ExpectColumnValuesToBeInSet(column=column, value_set=list(values))


def _row_rules() -> Rules:
    return {
        "number": (_among("unreadable", [""]), "{unreadable!r} is not a number. Give one."),
        "missing frame": (
            gxe.ExpectColumnValuesToNotBeNull(column="frame"),
            "no frame number. Give one.",
        ),
        "frame exists": (
            _among("has_image", [True]),
            "frame {frame:g} has no depth image. Restore the image or remove the row.",
        ),
        "nobody alone": (
            _between("rows_of_frame", 1, 1),
            "says that frame {frame:g} is empty, but it has other rows. Remove the wrong ones.",
        ),
    }


def _person_rules(settings: ValidateSettings) -> Rules:
    low, high = settings.height_m
    # Range expectations pass over missing values, so these are asked for apart.
    present = {
        f"missing {column}": (
            gxe.ExpectColumnValuesToNotBeNull(column=column),
            f"no {column}. Give one, or leave only the frame if nobody is there.",
        )
        for column in ("x", "y", "height", "posture")
    }
    return present | {
        "range": (
            _between("range", None, settings.max_range_m),
            f"{{range:.1f}} m away, past {settings.max_range_m:g}. Give x and y in metres.",
        ),
        "height": (
            _between("height", low, high),
            f"height {{height:g}} is not within {low:g} to {high:g}. Give it in metres.",
        ),
        "occlusion": (
            _between("occlusion", 0, 1),
            "occlusion {occlusion:g}. Give the hidden share, from 0 to 1.",
        ),
        "posture": (
            _among("posture", POSTURES),
            f"posture {{posture!r}}. Use {', '.join(POSTURES)}.",
        ),
        "duplicate": (
            gxe.ExpectCompoundColumnsToBeUnique(column_list=["file", "frame", "spot"]),
            "frame {frame:g} has this person twice. Keep one row.",
        ),
        "on points": (
            _between("support", settings.min_support_points, None),
            "the depth image has nothing at ({x:g}, {y:g}). Check the position and the mount.",
        ),
    }


def _balance(counts: pd.DataFrame) -> pd.DataFrame:
    """A row for every split and posture, since an empty table would pass any rule."""
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0).stack()
    table = shares.rename_axis(["split", "posture"]).reset_index(name="share")
    return table.assign(where=[str(layout.DEPTH.simulated / split) for split in table.split])


def _balance_rules(settings: ValidateSettings) -> Rules:
    return {
        "class balance": (
            _between("share", settings.min_posture_share, None),
            f"{{share:.1%}} of people are {{posture}}, under {settings.min_posture_share:.1%}. "
            "Add recordings with that posture.",
        )
    }


def _sharing(audits: Sequence[Audit]) -> pd.DataFrame:
    """Recordings by name and frames by content, each with a twin in another split if it has one."""
    named = [(str(audit.path), audit.split, audit.path.name) for audit in audits]
    tables = [pd.DataFrame(named, columns=["file", "split", "digest"])]
    tables += [audit.images.assign(split=audit.split) for audit in audits]
    table = pd.concat(tables, ignore_index=True)
    first = table.groupby("digest")[["file", "split"]].transform("first")
    return table.assign(where=table.file, twin=first.file.where(first.split != table.split))


def _split_rules() -> Rules:
    return {
        "one split only": (
            gxe.ExpectColumnValuesToBeNull(column="twin"),
            "the same as {twin}, in another split. Remove one of them.",
        )
    }


def _broken(table: pd.DataFrame, rules: Rules) -> Iterator[str]:
    if table.empty:  # as when every frame shows nobody
        return
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("labels").add_dataframe_asset("table")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": table})
    for name, (expectation, message) in rules.items():
        outcome = batch.validate(expectation, result_format="COMPLETE")
        if outcome.success:
            continue
        # A rule that could not be worked out has no such list, and must not pass in silence.
        for index in outcome.result["unexpected_index_list"]:
            row = table.loc[index]
            yield f"{row['where']}: rule '{name}': {message.format(**row)}"

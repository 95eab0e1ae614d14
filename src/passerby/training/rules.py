"""Checking tables by Great Expectations, and the rules that more than one task has."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import great_expectations as gx
import great_expectations.expectations as gxe
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig

from passerby.errors import PasserbyError
from passerby.training.audit import Audit
from passerby.training.layout import Layout
from passerby.training.parameters import ValidateSettings

_SHOWN = 20
logging.getLogger(ProgressBarsConfig.__module__).setLevel(logging.WARNING)  # INFO on import

# A rule is an expectation with its name and message, in which {column} stands for a row's value.
Rules = dict[str, tuple[Any, str]]


def between(column: str, low: float | None, high: float | None) -> Any:
    return gxe.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high)


def among(column: str, values: Sequence[object]) -> Any:
    return gxe.ExpectColumnValuesToBeInSet(column=column, value_set=list(values))


def require_kept(*checks: tuple[pd.DataFrame, Rules]) -> None:
    """Each table's column `where` tells the user where a row came from."""
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("labels").add_dataframe_asset("table")
    whole = asset.add_batch_definition_whole_dataframe("all")
    if problems := [problem for check in checks for problem in _broken(whole, *check)]:
        more = [f"and {len(problems) - _SHOWN} more"] if len(problems) > _SHOWN else []
        raise PasserbyError("\n".join([*problems[:_SHOWN], *more]))


def _broken(definition: Any, table: pd.DataFrame, rules: Rules) -> Iterator[str]:
    if table.empty:  # as when every frame shows nobody
        return
    batch = definition.get_batch({"dataframe": table})
    for name, (expectation, message) in rules.items():
        outcome = batch.validate(expectation, result_format="COMPLETE")
        if outcome.success:
            continue
        # A rule that could not be worked out has no such list, and must not pass in silence.
        for index in outcome.result["unexpected_index_list"]:
            row = table.loc[index]
            yield f"{row['where']}: rule '{name}': {message.format(**row)}"


def all_rows(audits: Sequence[Audit]) -> pd.DataFrame:
    return pd.concat([one.rows.assign(split=one.split) for one in audits], ignore_index=True)


def rows_and_people(audits: Sequence[Audit]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every row of each `labels.csv`, and those that name a person."""
    rows = all_rows(audits)
    rows["where"] = rows.file + ", row " + rows.row.astype(str)
    rows["rows_of_frame"] = rows.groupby(["file", "frame"]).row.transform("size").where(rows.nobody)
    people = rows[~rows.nobody].assign(
        range=lambda t: (t.x**2 + t.y**2) ** 0.5,
        spot=lambda t: t.x.round(2).astype(str) + "," + t.y.round(2).astype(str),
    )
    return rows, people


def frames_in(audits: Sequence[Audit], split: str) -> int:
    return sum(one.frames for one in audits if one.split == split)


def row_rules(no_frame: str) -> Rules:
    return {
        "number": (among("unreadable", [""]), "{unreadable!r} is not a number. Give one."),
        "missing frame": (
            gxe.ExpectColumnValuesToNotBeNull(column="frame"),
            "no frame number. Give one.",
        ),
        "frame exists": (among("has_image", [True]), f"frame {{frame:g}} {no_frame}"),
        "nobody alone": (
            between("rows_of_frame", 1, 1),
            "says that frame {frame:g} is empty, but it has other rows. Remove the wrong ones.",
        ),
    }


def person_rules(settings: ValidateSettings, needed: Sequence[str], unsupported: str) -> Rules:
    # Range expectations pass over missing values, so these are asked for apart.
    present = {
        f"missing {column}": (
            gxe.ExpectColumnValuesToNotBeNull(column=column),
            f"no {column}. Give one, or leave only the frame if nobody is there.",
        )
        for column in needed
    }
    return present | {
        "range": (
            between("range", None, settings.max_range_m),
            f"{{range:.1f}} m away, past {settings.max_range_m:g}. Give x and y in metres.",
        ),
        "duplicate": (
            gxe.ExpectCompoundColumnsToBeUnique(column_list=["file", "frame", "spot"]),
            "frame {frame:g} has this person twice. Keep one row.",
        ),
        "on points": (between("support", settings.min_support_points, None), unsupported),
    }


def balance(
    counts: pd.DataFrame, files: Layout, least: float, things: str
) -> tuple[pd.DataFrame, Rules]:
    """`counts` has a row for every split and a column for every class, even if it is empty."""
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0).stack()
    table = shares.rename_axis(["split", "kind"]).reset_index(name="share")
    table["where"] = [str(files.simulated / split) for split in table.split]
    message = f"{{share:.1%}} of {things} are {{kind}}, under {least:.1%}. Add recordings of that."
    return table, {"class balance": (between("share", least, None), message)}


def one_split_only(audits: Sequence[Audit]) -> tuple[pd.DataFrame, Rules]:
    """Recordings by name and frames by content, each with a twin in another split if it has one."""
    named = [(str(audit.path), audit.split, audit.path.name) for audit in audits]
    tables = [pd.DataFrame(named, columns=["file", "split", "digest"])]
    tables += [audit.images.assign(split=audit.split) for audit in audits]
    table = pd.concat(tables, ignore_index=True)
    first = table.groupby("digest")[["file", "split"]].transform("first")
    table = table.assign(where=table.file, twin=first.file.where(first.split != table.split))
    message = "the same as {twin}, in another split. Remove one of them."
    return table, {"one split only": (gxe.ExpectColumnValuesToBeNull(column="twin"), message)}

"""Which of the user's recordings are trained on and which are tested on.

A task's `splits.csv` remembers every choice, so new data never moves a recording.
"""

import csv
import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from datetime import date
from itertools import islice
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import is_there, sha256, write_text
from passerby.recordings.labels import read_rows
from passerby.recordings.opening import open_recording
from passerby.recordings.painting import PAINTING
from passerby.recordings.scans import REGION, ScanRecording
from passerby.training import layout
from passerby.training.layout import DEPTH, Layout
from passerby.training.parameters import OwnSettings

_COLUMNS = ("recording", "split", "day", "first_image")
_NAME = re.compile(r"\w[\w .+-]*")  # never a formula to a spreadsheet
_REWRITTEN_DAY = re.compile(r"(?!\d{4}-\d\d-\d\d$)(\d{5}|\w+[./ -]+\w+[./, -]+\d+)")
_EARLIEST_STAMP = 1e9  # a clock that counts from boot tells no day
_LATEST_STAMP = 1e10


@dataclass(frozen=True)
class Entry:
    recording: str
    split: str
    day: str
    first_image: str  # a digest, by which a renamed recording is known


@dataclass(frozen=True)
class Arrival:
    """A recording that is here now. Its entry has no split yet."""

    entry: Entry
    frames: int
    has_people: bool


def labelled_recordings(task: str = "depth") -> list[Path]:
    """Another task's are passed over, and those with nothing but proposals are left out."""
    labelled = []
    for path in sorted(layout.OWN_RECORDINGS.glob("[!.]*")):
        if path.suffix == ".dvc" and path.is_file():
            continue
        if (kind := layout.task_of(path)) is None:
            marks = " or ".join(layout.MARKS.values())
            raise PasserbyError(
                f"{path}: not a recording, as it has no {marks}. "
                f"Move it out, and `passerby import` it to {layout.OWN_RECORDINGS}/NAME."
            )
        if kind != task:
            continue
        if not _NAME.fullmatch(path.name):
            raise PasserbyError(f"{path}: an awkward name. Use letters, digits and dashes.")
        if _is_labelled(path, task):
            labelled.append(path)
        else:
            print(f"{path} has no accepted labels, so it is left out.")
    return labelled


def _is_labelled(path: Path, task: str) -> bool:
    if task == "places":
        return is_there(path / PAINTING)
    has_table = is_there(path / "labels.csv")
    if task == "laser" and is_there(path / REGION):
        return True
    return has_table and any(read_rows(path / "labels.csv", ["frame"]))


def describe(path: Path) -> Entry:
    if layout.task_of(path) == "laser":
        scans = list(islice(ScanRecording(path), 1))
        moments = [scan.stamp for scan in scans]
        digest = hashlib.sha256(b"".join(scan.ranges.tobytes() for scan in scans)).hexdigest()
    else:
        recording = open_recording(path)
        moments = [stamp for stamp, _ in recording.moments.values()]
        digest = sha256(next(iter(recording.images.values())))
    stamps = [stamp for stamp in moments if stamp is not None]
    dated = stamps and _EARLIEST_STAMP < min(stamps) < _LATEST_STAMP
    day = date.fromtimestamp(min(stamps)).isoformat() if dated else ""
    return Entry(path.name, "", day, f"sha-{digest[:16]}")


def assign(
    ledger: Sequence[Entry], arrivals: Sequence[Arrival], by: OwnSettings, files: Layout = DEPTH
) -> list[Entry]:
    """The arrivals' entries, in order, and then those of recordings that have gone."""
    known = [_earlier(arrival.entry, ledger) for arrival in arrivals]
    gone = [entry for entry in ledger if entry not in known]
    entries = [
        replace(arrival.entry, split=old.split, day=arrival.entry.day or old.day)
        if old
        else arrival.entry
        for arrival, old in zip(arrivals, known, strict=True)
    ]
    # Those with nobody come last, or they would claim their whole day for training.
    for index in sorted(range(len(arrivals)), key=lambda index: not arrivals[index].has_people):
        entry = entries[index]
        if not entry.split:
            split = _of_its_day(entry, entries + gone, files) if by.split_by == "day" else None
            split = split or _neediest(arrivals[index], arrivals, entries, by.test_share)
            entries[index] = replace(entry, split=split)
    return entries + gone


def _earlier(entry: Entry, ledger: Sequence[Entry]) -> Entry | None:
    """Content counts before the name. A row that was typed in has only a name."""

    def likeness(old: Entry) -> tuple[bool, bool]:
        named = old.recording == entry.recording.lower()
        return old.first_image == entry.first_image or (named and not old.first_image), named

    return max((old for old in ledger if any(likeness(old))), key=likeness, default=None)


def _of_its_day(entry: Entry, others: Sequence[Entry], files: Layout) -> str | None:
    if not entry.day:
        stamps = "frames.csv" if files is DEPTH else layout.MARKS[files.task]
        raise PasserbyError(
            f"{layout.OWN_RECORDINGS / entry.recording}: no stamp in {stamps} tells its day. "
            f"Give it a row in {files.own_splits}, or set own.split_by to recording."
        )
    if odd := [other for other in others if _REWRITTEN_DAY.fullmatch(other.day)]:
        raise PasserbyError(
            f"{files.own_splits}: the day of {odd[0].recording} is {odd[0].day}, as a spreadsheet "
            "rewrites it. Write it like 2024-06-21."
        )
    taken = {other.split for other in others if other.day == entry.day}
    return next((split for split in ("test", "train") if split in taken), None)


def _neediest(
    new: Arrival, arrivals: Sequence[Arrival], entries: Sequence[Entry], test_share: float
) -> str:
    """A recording with nobody in it is there to cure false positives, so it is trained on."""
    frames = dict.fromkeys(layout.OWN_SPLIT_NAMES, 0)
    for arrival, entry in zip(arrivals, entries, strict=True):
        if entry.split and arrival.has_people:
            frames[entry.split] += arrival.frames
    if not (new.has_people and frames["train"]):
        return "train"
    wanted = test_share * (sum(frames.values()) + new.frames)
    return "test" if not frames["test"] or frames["test"] + new.frames / 2 < wanted else "train"


def read_ledger(files: Layout = DEPTH) -> list[Entry]:
    path, ledger = files.own_splits, list[Entry]()
    for line, row in read_rows(path, _COLUMNS[:2], _COLUMNS[2:]) if is_there(path) else ():
        entry = Entry(**row)
        if entry.split not in layout.OWN_SPLIT_NAMES or not _NAME.fullmatch(entry.recording):
            raise PasserbyError(f"{path}, row {line}: give a recording's name, and train or test.")
        if any(_contradicts(entry, other) for other in ledger):
            raise PasserbyError(f"{path}, row {line}: {entry.recording} again. Keep one row.")
        ledger.append(entry)
    return ledger


def _contradicts(one: Entry, other: Entry) -> bool:
    """Two recordings may have had the same name, one after the other."""
    same = len({one.first_image, other.first_image} - {""}) < 2
    return same and one.recording == other.recording and one.split != other.split


def write_ledger(entries: Sequence[Entry], files: Layout = DEPTH) -> None:
    text = io.StringIO()
    rows = sorted(set(map(astuple, entries)))
    csv.writer(text, lineterminator="\n").writerows([_COLUMNS, *rows])
    write_text(files.own_splits, text.getvalue())

"""A recording's labels out to labelCloud's folder, and back.

labelCloud saves the open frame on Save, on moving to another, and on closing.
"""

import shutil
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel, ValidationError

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256, write_text
from passerby.labelling import labelcloud_setup as setup
from passerby.labelling import workplace
from passerby.labelling.boxes import format_boxes, read_boxes
from passerby.labelling.proposals import accept, read_waiting
from passerby.labelling.sheet import read_accepted
from passerby.recordings.folder import Recording
from passerby.recordings.labels import Label

_LEDGER = "passerby.json"
_END = "end"  # a last cloud to move on to, so that the last frame can be left like any other


class _Entry(BaseModel):
    frame: int
    view_sha256: str  # of the camera and the image
    shown: list[Label]
    agreed: list[Label] | None  # what labels.csv held when the two sides last agreed
    read: list[Label] | None = None  # what labelCloud held when it was last read back


class _Ledger(BaseModel):
    entries: dict[str, _Entry]  # by the files' name


@dataclass
class Outcome:
    """Frames, by what became of them."""

    accepted: list[int] = field(default_factory=list)
    left_open: list[int] = field(default_factory=list)  # unchanged, and never moved on from
    newer_in_csv: list[int] = field(default_factory=list)
    conflicts: list[int] = field(default_factory=list)


def write_folder(recording: Recording, folder: Path) -> None:
    """The frames that wait come first, the least sure first, and the accepted ones last."""
    workplace.claim(folder, recording.path)
    if (folder / _LEDGER).exists() and _news(folder, _read_ledger(folder))[0]:
        raise PasserbyError(
            f"{folder}: holds work that has not been read back. "
            "Use --from-labelcloud first, or delete the folder."
        )
    accepted, shown = read_accepted(recording.path), read_waiting(recording)
    for frame in sorted(recording.images, key=accepted.__contains__):
        shown.setdefault(frame, accepted.get(frame, []))
    entries = {
        workplace.file_stem(rank, frame): _Entry(
            frame=frame,
            view_sha256=_view_sha256(recording, frame),
            shown=people,
            agreed=accepted.get(frame),
        )
        for rank, (frame, people) in enumerate(shown.items(), 1)
    }
    # The clouds go first and come last, so labelCloud never opens a folder that is half written.
    shutil.rmtree(folder / setup.CLOUDS, ignore_errors=True)
    (folder / _LEDGER).unlink(missing_ok=True)
    with atomically(folder / setup.LABELS) as partial:
        partial.mkdir()
        for name, entry in entries.items():
            (partial / f"{name}.json").write_text(format_boxes(entry.shown))
    setup.write_settings(folder)
    write_text(folder / _LEDGER, _Ledger(entries=entries).model_dump_json())
    points = setup.FloorPoints(recording.camera)
    with atomically(folder / setup.CLOUDS) as partial:
        partial.mkdir()
        for name, entry in entries.items():
            setup.write_cloud(partial / f"{name}.pcd", points(recording.frame(entry.frame).depth))
        setup.write_cloud(partial / f"{_END}.pcd", setup.lettering("The end"))


def read_folder(recording: Recording, folder: Path, prefer: str | None = None) -> Outcome:
    """A frame that both sides have changed stays as in labels.csv, until one is preferred."""
    ledger, accepted = _read_ledger(folder), read_accepted(recording.path)
    news, left_open = _news(folder, ledger)
    outcome, changes = Outcome(left_open=[f for f in left_open if f not in accepted]), {}
    for entry, people in news:
        frame, current = entry.frame, accepted.get(entry.frame)
        if frame not in recording.images:
            continue  # the user has deleted it since
        if entry.view_sha256 != _view_sha256(recording, frame):
            raise PasserbyError(
                f"{folder}: was written for another image or camera than {recording.path} has for "
                f"frame {frame}. Give its own recording, or delete the folder."
            )
        only_accepted = entry.agreed is None and _same(current, entry.shown)
        if _same(people, current):
            entry.agreed = people
        elif entry.read is None and _same(people, entry.shown) and not _same(current, entry.agreed):
            outcome.newer_in_csv.append(frame)
        elif _same(current, entry.agreed) or only_accepted or prefer == "labelcloud":
            outcome.accepted.append(frame)
            changes[frame] = entry.agreed = people
        elif prefer == "csv":
            outcome.newer_in_csv.append(frame)
        else:
            outcome.conflicts.append(frame)
            continue
        entry.read = people
    accept(recording.path, changes)
    write_text(folder / _LEDGER, ledger.model_dump_json())
    return outcome


def _news(folder: Path, ledger: _Ledger) -> tuple[list[tuple[_Entry, list[Label]]], list[int]]:
    """What has been saved and not read back; and apart, the frames that were only opened.

    Closing saves a frame that may just have come up. So one that is unchanged counts only if the
    next is saved too, which shows that somebody moved on from it.
    """
    saved = {}
    for path in sorted((folder / setup.LABELS).glob("[!._]*.json")):
        entry = ledger.entries.get(path.stem)
        if entry is None and path.stem != _END:
            raise PasserbyError(f"{path}: belongs to none of this folder's clouds. Move it away.")
        if (people := read_boxes(path, entry.shown if entry else [])) is not None:
            saved[path.stem] = people
    news, left_open = [], []
    for name, following in pairwise([*ledger.entries, _END]):
        entry = ledger.entries[name]
        if name not in saved or _same(saved[name], entry.read):
            continue
        if following not in saved and entry.read is None and _same(saved[name], entry.shown):
            left_open.append(entry.frame)
        else:
            news.append((entry, saved[name]))
    return news, left_open


def _same(a: list[Label] | None, b: list[Label] | None) -> bool:
    """In any order, since a spreadsheet's rows get sorted."""
    return a is b if a is None or b is None else Counter(a) == Counter(b)


def _view_sha256(recording: Recording, frame: int) -> str:
    return sha256(recording.path / "camera.yaml", recording.images[frame])


def _read_ledger(folder: Path) -> _Ledger:
    try:
        return _Ledger.model_validate_json((folder / _LEDGER).read_bytes())
    except FileNotFoundError:
        raise PasserbyError(
            f"{folder}: not written for labelCloud. Use --to-labelcloud first, or give --folder."
        ) from None
    except ValidationError:
        raise PasserbyError(
            f"{folder / _LEDGER}: damaged. Restore it, or give a new --folder."
        ) from None

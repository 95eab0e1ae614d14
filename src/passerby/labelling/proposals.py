"""`proposed.csv`: what the model makes of the frames that nobody has labelled yet."""

import csv
import io
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from passerby.depth.detector import Detector
from passerby.files import write_text
from passerby.labelling.duplicates import ScanDuplicates
from passerby.labelling.sheet import read_accepted, read_checked, update_labels
from passerby.labelling.workplace import AnyRecording
from passerby.laser.detector import LaserDetector
from passerby.model import Model
from passerby.people import Person
from passerby.recordings.folder import Recording
from passerby.recordings.labels import (
    POSTURES,
    Label,
    cells_of,
    columns_of,
    frame_number,
    label_rows,
)
from passerby.recordings.scans import ScanRecording

_FILE = "proposed.csv"
_MORE_COLUMNS = ("score", "doubt", "seal")


@dataclass(frozen=True)
class Proposal:
    frame: int
    people: list[Person]
    doubt: float


def doubt(scores: Iterable[float], threshold: float) -> float:
    """1 if some candidate is right at the threshold, from either side; 0 if all are clear."""
    nearness = (
        score / threshold if score < threshold else (1 - score) / max(1 - threshold, 1e-9)
        for score in scores
    )
    return max(nearness, default=0.0)


def propose(recording: AnyRecording, model: Model, keep_duplicates: bool = False) -> list[Proposal]:
    """For the unlabelled frames, the least sure first. They are read as training will read them,
    so the positions cannot be in any other floor frame."""
    threshold, proposals = model.metadata.threshold, []
    for number, candidates in (
        _in_scans(recording, model, keep_duplicates)
        if isinstance(recording, ScanRecording)
        else _in_images(recording, model)
    ):
        people = [person for person in candidates if person.score >= threshold]
        proposals.append(Proposal(number, people, doubt((c.score for c in candidates), threshold)))
    return sorted(proposals, key=lambda proposal: (-proposal.doubt, proposal.frame))


def _in_images(recording: Recording, model: Model) -> Iterator[tuple[int, list[Person]]]:
    detect = Detector(recording.camera, model, min_score=0)
    for number in recording.images.keys() - read_accepted(recording.path).keys():
        yield number, detect(recording.frame(number).depth)


def _in_scans(
    recording: ScanRecording, model: Model, keep_duplicates: bool
) -> Iterator[tuple[int, list[Person]]]:
    """A scan that has had a proposal keeps one, since somebody may have edited it."""
    detect, duplicates = LaserDetector(model=model, min_score=0), ScanDuplicates()
    accepted, proposed = read_accepted(recording.path), read_checked(recording.path / _FILE)
    for scan in recording:
        candidates = detect(scan)  # of every scan, as on the robot
        is_known = scan.number in accepted or scan.number in proposed
        if is_known or (not candidates.blind and (keep_duplicates or scan not in duplicates)):
            duplicates.keep(scan)
            if scan.number not in accepted:
                yield scan.number, candidates


def write_proposals(recording: Path, proposals: Sequence[Proposal]) -> list[int]:
    """A frame that somebody has edited in the file keeps its rows. Returns those frames."""
    old, rows = read_checked(recording / _FILE), _read(recording)
    edited = {_frame(row) for row in rows if row["seal"] != _seal(old[_frame(row)])}
    edited &= {proposal.frame for proposal in proposals}
    rows = [row for row in rows if _frame(row) in edited]
    for proposal in proposals:
        if proposal.frame not in edited:
            rows += _rows(proposal)
    _write(recording, rows)
    return sorted(edited)


def _rows(proposal: Proposal) -> list[dict[str, str]]:
    labels = list(map(_label, proposal.people))
    shared = {"frame": str(proposal.frame), "doubt": f"{proposal.doubt:.3f}", "seal": _seal(labels)}
    return [
        shared | cells_of(label) | {"score": f"{person.score:.3f}"}
        for label, person in zip(labels, proposal.people, strict=True)
    ] or [shared]


def _label(person: Person) -> Label:
    x, y, height = (round(float(value), 3) + 0.0 for value in (person.x, person.y, person.height))
    if not person.height:  # a laser's
        return Label(x, y)
    posture = person.posture if person.posture in POSTURES else "other"  # a model may have none
    return Label(x, y, height, posture, None)


def _seal(people: Iterable[Label]) -> str:
    """A checksum that outlives sorting and saving in a spreadsheet, but not an edit."""
    return str(zlib.crc32(repr(sorted(map(repr, people))).encode()))


def _read(recording: Path) -> list[dict[str, str]]:
    path = recording / _FILE
    return [row for _, row in label_rows(path, _MORE_COLUMNS)] if path.exists() else []


def _frame(row: Mapping[str, str]) -> int:
    return frame_number(row["frame"])


def _write(recording: Path, rows: Iterable[Mapping[str, str]]) -> None:
    text = io.StringIO()
    columns = (*columns_of(recording / _FILE), *_MORE_COLUMNS)
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(recording / _FILE, text.getvalue())


def read_waiting(recording: AnyRecording) -> dict[int, list[Label]]:
    """The proposals of the frames that have no label, the least sure first."""
    open_frames = {*recording.numbers} - read_accepted(recording.path).keys()
    proposed = read_checked(recording.path / _FILE)
    return {frame: people for frame, people in proposed.items() if frame in open_frames}


def accept(recording: Path, labels: Mapping[int, Sequence[Label]]) -> None:
    """Labels go in before proposals go out, so a stop in between loses neither."""
    read_checked(recording / _FILE)  # a damaged table is refused before anything changes
    rows = _read(recording)
    update_labels(recording, labels)
    if len(left := [row for row in rows if _frame(row) not in labels]) < len(rows):
        _write(recording, left)

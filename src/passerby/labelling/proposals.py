"""`proposed.csv`: what the model makes of the frames that nobody has labelled yet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from passerby.depth.detector import Detector
from passerby.depth.people import Person
from passerby.files import write_text
from passerby.labelling.sheet import read_accepted, read_checked, update_labels
from passerby.model import Model
from passerby.recordings.folder import Recording
from passerby.recordings.labels import COLUMNS, POSTURES, Label, read_rows

_FILE = "proposed.csv"
_COLUMNS = (*COLUMNS, "score", "doubt")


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


def propose(recording: Recording, model: Model) -> list[Proposal]:
    """For the unlabelled frames, the least sure first. They are read as training will read them,
    so the positions cannot be in any other floor frame."""
    detect, threshold = Detector(recording.camera, model, min_score=0), model.metadata.threshold
    proposals = []
    for number in recording.images.keys() - read_accepted(recording.path).keys():
        candidates = detect(recording.frame(number).depth)
        people = [person for person in candidates if person.score >= threshold]
        proposals.append(Proposal(number, people, doubt((c.score for c in candidates), threshold)))
    return sorted(proposals, key=lambda proposal: (-proposal.doubt, proposal.frame))


def write_proposals(recording: Path, proposals: Iterable[Proposal]) -> None:
    rows = []
    for proposal in proposals:
        of_frame = {"frame": str(proposal.frame), "doubt": f"{proposal.doubt:.3f}"}
        rows += [of_frame | _cells(person) for person in proposal.people] or [of_frame]
    _write(recording, rows)


def _cells(person: Person) -> dict[str, str]:
    cells = {name: f"{getattr(person, name):z.3f}" for name in ("x", "y", "height", "score")}
    # A model may have one class for all people.
    return cells | {"posture": person.posture if person.posture in POSTURES else "other"}


def _write(recording: Path, rows: Iterable[Mapping[str, str]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(recording / _FILE, text.getvalue())


def read_waiting(recording: Recording) -> dict[int, list[Label]]:
    """The proposals of the frames that have no label, the least sure first."""
    open_frames = recording.images.keys() - read_accepted(recording.path).keys()
    proposed = read_checked(recording.path / _FILE)
    return {frame: people for frame, people in proposed.items() if frame in open_frames}


def accept(recording: Path, labels: Mapping[int, Sequence[Label]]) -> None:
    """Labels go in before proposals go out, so a stop in between loses neither."""
    path = recording / _FILE
    rows = [row for _, row in read_rows(path, COLUMNS, _COLUMNS)] if path.exists() else []
    update_labels(recording, labels)
    if len(left := [row for row in rows if int(float(row["frame"])) not in labels]) < len(rows):
        _write(recording, left)

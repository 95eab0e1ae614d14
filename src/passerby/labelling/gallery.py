"""Pictures to check labels by."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from PIL.Image import Image

from passerby.files import atomically
from passerby.labelling import workplace
from passerby.labelling.boxes import SIDE_M
from passerby.labelling.sheet import read_accepted
from passerby.labelling.workplace import AnyRecording
from passerby.people import Box, People, Person
from passerby.pictures.depth import Painter
from passerby.pictures.scans import ScanPainter
from passerby.recordings.labels import Label
from passerby.recordings.scans import ScanRecording

_PICTURES = "pictures"


def draw(recording: AnyRecording, labels: Mapping[int, Sequence[Label]], folder: Path) -> Path:
    """One picture for each frame, in the order given. Returns where they are."""
    workplace.claim(folder, recording.path)
    ranks = {frame: rank for rank, frame in enumerate(labels, 1)}
    with atomically(folder / _PICTURES) as partial:
        partial.mkdir()
        for frame, picture in _pictures(recording, labels):
            name = workplace.file_stem(ranks[frame], frame)
            picture.save(partial / f"{name}.png", compress_level=1)
    return folder / _PICTURES


def _pictures(
    recording: AnyRecording, labels: Mapping[int, Sequence[Label]]
) -> Iterator[tuple[int, Image]]:
    """Each by a new painter, or one far view would shrink all the rest."""
    accepted = read_accepted(recording.path)

    def caption(frame: int, people: People) -> str:
        state = "accepted" if frame in accepted else "proposed"
        return f"frame {frame}: {len(people) or 'nobody'} {state}"

    if isinstance(recording, ScanRecording):
        for scan in (scan for scan in recording if scan.number in labels):
            frame = scan.number
            people = People(_person(each) for each in labels[frame] if not each.ignore)
            ignored = [(each.x, each.y) for each in labels[frame] if each.ignore]
            yield frame, ScanPainter()(scan, people, caption(frame, people), ignored)
    else:
        for frame in labels:
            people, paint = People(map(_person, labels[frame])), Painter(recording.camera)
            yield frame, paint(recording.frame(frame).depth, people, caption(frame, people))


def discard(folder: Path) -> None:
    """Nobody should accept new proposals by the pictures of old ones."""
    if workplace.is_claimed(folder):
        shutil.rmtree(folder / _PICTURES, ignore_errors=True)


class _NoScore(float):
    """A label has no score, so none is written above its box."""

    def __format__(self, _: str) -> str:
        return ""


def _person(label: Label) -> Person:
    if not label.height:  # a laser's
        return Person.from_legs(label.x, label.y, _NoScore())
    box = Box((label.x, label.y, label.height / 2), (SIDE_M, SIDE_M, label.height), 0)
    return Person(label.x, label.y, label.height, label.posture, _NoScore(), box)

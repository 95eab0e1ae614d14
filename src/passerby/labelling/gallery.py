"""Pictures to check labels by."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from passerby.files import atomically
from passerby.labelling import workplace
from passerby.labelling.boxes import SIDE_M
from passerby.labelling.sheet import read_accepted
from passerby.people import Box, People, Person
from passerby.pictures.depth import Painter
from passerby.recordings.folder import Recording
from passerby.recordings.labels import Label

_PICTURES = "pictures"


def draw(recording: Recording, labels: Mapping[int, Sequence[Label]], folder: Path) -> Path:
    """One picture for each frame, in the order given. Returns where they are."""
    workplace.claim(folder, recording.path)
    accepted = read_accepted(recording.path)
    with atomically(folder / _PICTURES) as partial:
        partial.mkdir()
        for rank, (frame, people) in enumerate(labels.items(), 1):
            state = "accepted" if frame in accepted else "proposed"
            caption = f"frame {frame}: {len(people) or 'nobody'} {state}"
            paint = Painter(recording.camera)  # anew, or one far view would shrink all the rest
            picture = paint(recording.frame(frame).depth, People(map(_person, people)), caption)
            picture.save(partial / f"{workplace.file_stem(rank, frame)}.png", compress_level=1)
    return folder / _PICTURES


def discard(folder: Path) -> None:
    """Nobody should accept new proposals by the pictures of old ones."""
    if workplace.is_claimed(folder):
        shutil.rmtree(folder / _PICTURES, ignore_errors=True)


class _NoScore(float):
    """A label has no score, so none is written above its box."""

    def __format__(self, _: str) -> str:
        return ""


def _person(label: Label) -> Person:
    box = Box((label.x, label.y, label.height / 2), (SIDE_M, SIDE_M, label.height), 0)
    return Person(label.x, label.y, label.height, label.posture, _NoScore(), box)

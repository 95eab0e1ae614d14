"""`passerby label`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from passerby.cli.messages import say
from passerby.cli.progress import name_frames, say_what_waits, writing_to
from passerby.errors import PasserbyError
from passerby.labelling import gallery, labelcloud, proposals, workplace
from passerby.labelling.sheet import read_accepted
from passerby.labelling.workplace import AnyRecording
from passerby.recordings.folder import Recording
from passerby.recordings.labels import Label

# In an environment of its own: it needs NumPy 1 and pkg_resources, and a newer PyQt5 can crash it.
_LABELCLOUD = "uvx --python 3.11 --with 'setuptools<81' --with pyqt5==5.15.10 labelCloud@1.1.1"


def run(
    recording: Path,
    pictures: Sequence[range] | None,
    accept: Sequence[range] | None,
    nobody: Sequence[range] | None,
    to_labelcloud: bool,
    from_labelcloud: bool,
    folder: Path | None,
    prefer: str | None,
) -> None:
    if prefer and not from_labelcloud:
        raise PasserbyError("--prefer is for reading back. Give --from-labelcloud with it.")
    opened = workplace.open_for_labels(recording)
    folder = folder or workplace.default_folder(recording)
    with workplace.alone_in(recording), writing_to(recording):
        if pictures is not None:
            _draw(opened, pictures, folder)
        elif to_labelcloud:
            labelcloud.write_folder(_with_clouds(opened), folder)
            say(f"Open it with: cd {shlex.quote(str(folder))} && {_LABELCLOUD}")
            say("Moving on from a frame accepts it. Then read them back with --from-labelcloud.")
        else:
            if from_labelcloud:
                _read_back(_with_clouds(opened), folder, prefer)
            elif chosen := accept or nobody:
                _accept(opened, _frames(opened, chosen), empty=bool(nobody))
            else:
                _list(opened)
            say_what_waits(opened)


def _with_clouds(recording: AnyRecording) -> Recording:
    if not isinstance(recording, Recording):
        raise PasserbyError(
            f"{recording.path}: holds laser scans, and labelCloud is for depth. Look with "
            "--pictures, correct proposed.csv in a spreadsheet, and then --accept."
        )
    return recording


def _frames(recording: AnyRecording, ranges: Sequence[range]) -> list[int]:
    """A range may have gaps, where frames were skipped."""
    for span in ranges:
        if not any(frame in span for frame in recording.numbers):
            name = span[0] if span[0] == span[-1] else f"from {span[0]} to {span[-1]}"
            raise PasserbyError(
                f"{recording.path}: has no frame {name}. Run this with no option to list them."
            )
    return [frame for frame in recording.numbers if any(frame in span for span in ranges)]


def _list(recording: AnyRecording) -> None:
    for frame, people in proposals.read_waiting(recording).items():
        described = (f"{_name(p)} at ({p.x:z.1f}, {p.y:z.1f})" for p in people)
        print(f"{frame}: {', '.join(described) or 'nobody'}")


def _name(person: Label) -> str:
    return "ignored" if person.ignore else person.posture or "somebody"


def _draw(recording: AnyRecording, ranges: Sequence[range], folder: Path) -> None:
    labels = proposals.read_waiting(recording)
    if ranges:
        labels |= read_accepted(recording.path)
        labels = {frame: labels.get(frame, []) for frame in _frames(recording, ranges)}
    if not labels:
        say("No proposal waits. `--pictures all` draws the accepted labels.")
        return
    place = gallery.draw(recording, labels, folder)
    say(f"Drew {len(labels)} of {len(recording)} frames in {place}.")


def _accept(recording: AnyRecording, frames: list[int], empty: bool) -> None:
    accepted, waiting = read_accepted(recording.path), proposals.read_waiting(recording)
    unlabelled = [frame for frame in frames if frame not in accepted]
    labels = {f: [] if empty else waiting[f] for f in unlabelled if empty or f in waiting}
    proposals.accept(recording.path, labels)
    if kept := [frame for frame in frames if frame in accepted]:
        say(f"Labelled already, and left so: {name_frames(kept)}. Edit labels.csv to change that.")
    if labels:
        say(f"{'Nobody is in' if empty else 'Accepted'} {name_frames(labels)}.")


def _read_back(recording: Recording, folder: Path, prefer: str | None) -> None:
    outcome = labelcloud.read_folder(recording, folder, prefer)
    say(f"Accepted {name_frames(outcome.accepted) if outcome.accepted else 'nothing new'}.")
    if outcome.left_open:
        say(
            f"Opened, but neither changed nor moved on from: {name_frames(outcome.left_open)}. "
            "Use --accept for any that you have checked."
        )
    if outcome.newer_in_csv:
        say(f"Left as labels.csv has it now: {name_frames(outcome.newer_in_csv)}.")
    if outcome.conflicts:
        raise PasserbyError(
            f"{recording.path / 'labels.csv'}: {name_frames(outcome.conflicts)} changed both here "
            "and in labelCloud. Choose with --prefer csv or --prefer labelcloud."
        )

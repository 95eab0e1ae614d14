"""An input's scans into a laser recording. Every step can be cut short, and taken again."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from passerby.files import copy_if_missing, is_there
from passerby.labelling.origin import Fingerprint, Origin
from passerby.labelling.sheet import read_accepted, start_labels, update_labels
from passerby.people import People
from passerby.perception import Percept, Problem
from passerby.perception.scan_examiner import BLIND_SCAN, ScanExaminer
from passerby.recordings.labels import SCANS, Label
from passerby.recordings.scans import REGION, Region, ScanRecording, write_scans
from passerby.sensors.readings import Scan, Source


@dataclass(frozen=True)
class ScanSurvey:
    origin: Origin
    labels: dict[int, list[Label]]  # the input's own, by their scans' places in the new file
    strays: list[int]  # frames that the input has labels for, and no scan
    region: Region | None
    problems: tuple[Problem, ...]  # of the input as a whole


def survey_scans(source: Source, tell: Callable[[Percept], None]) -> ScanSurvey:
    """A pass that writes nothing, so that an unfit input leaves nothing behind."""
    fingerprint, examine, places = Fingerprint(source.path), ScanExaminer(), dict[int, int]()
    for scan in fingerprint.taken_of(each for each in source if isinstance(each, Scan)):
        problems = examine(scan)
        tell(Percept(scan, People(blind=BLIND_SCAN in problems), None, problems))
        places[scan.number] = len(places)
    home = _home(source)
    labels = read_accepted(home) if home else {}
    return ScanSurvey(
        fingerprint.origin(),
        {places[frame]: people for frame, people in labels.items() if frame in places},
        sorted(labels.keys() - places.keys()),
        ScanRecording(home).region if home else None,
        examine.conclude(),
    )


def copy_scans(source: Source, survey: ScanSurvey, recording: Path) -> None:
    """All of them, near-duplicates too: they are small, and speed is measured between them."""
    survey.origin.write(recording)
    if not (recording / SCANS).exists():
        write_scans(recording / SCANS, (each for each in source if isinstance(each, Scan)))
    if home := _home(source):
        copy_if_missing(home / REGION, recording / REGION)
    if not survey.region:
        start_labels(recording)
    new = survey.labels.keys() - read_accepted(recording).keys()
    update_labels(recording, {frame: survey.labels[frame] for frame in sorted(new)})
    survey.origin.finish(recording)


def _home(source: Source) -> Path | None:
    """The recording that the input is, if it is one."""
    folder = source.path.parent if source.path.name == SCANS else source.path
    return folder if is_there(folder / SCANS) else None

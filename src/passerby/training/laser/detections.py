"""A laser model's people in each labelled scan of a recording."""

from collections.abc import Iterator
from pathlib import Path

from passerby.laser.detector import LaserDetector
from passerby.laser.settings import LaserSettings
from passerby.model import Model
from passerby.people import People
from passerby.recordings.labels import Label, read_labels
from passerby.recordings.scans import ScanRecording
from passerby.sensors.readings import Scan
from passerby.training.laser.samples import labelled


def detections(path: Path, model: Model) -> Iterator[tuple[int, list[Label], People, bool]]:
    """A scan's number, labels and people, and whether the labels are all the people there are."""
    recording, detect = ScanRecording(path), LaserDetector(model=model, min_score=0)
    found = {}
    if model.settings(LaserSettings).features.speed:  # it needs the unlabelled scans too
        found = {scan.number: detect(scan) for scan in recording}
    for scan, labels, whole in judged_scans(recording):
        yield scan.number, labels, found[scan.number] if found else detect(scan), whole


def judged_scans(recording: ScanRecording) -> Iterator[tuple[Scan, list[Label], bool]]:
    """A polygon's people may not be all that there are."""
    table = recording.path / "labels.csv"
    polygon = recording.region and recording.region.people_inside
    tabled = read_labels(table) if polygon and table.exists() else {}
    for scan, labels in labelled(recording):
        yield scan, labels, not polygon or scan.number in tabled

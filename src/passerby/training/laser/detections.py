"""A laser model's people in each labelled scan of a recording."""

from collections.abc import Iterator
from pathlib import Path

from passerby.laser.detector import LaserDetector
from passerby.model import Model
from passerby.people import People
from passerby.recordings.labels import Label
from passerby.recordings.scans import ScanRecording
from passerby.training.laser.samples import people_in


def detections(path: Path, model: Model) -> Iterator[tuple[int, list[Label], People, bool]]:
    """A scan's number, labels and people, and whether the labels are all the people there are."""
    detect = LaserDetector(model=model, min_score=0)
    for scan, labels, whole in people_in(ScanRecording(path)):
        people = detect(scan)  # of the unlabelled scans too, as on the robot
        if labels is not None:
            yield scan.number, labels, people, whole

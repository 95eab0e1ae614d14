"""A digest of all that training and testing read of a recording."""

import hashlib
from pathlib import Path

from passerby.files import sha256
from passerby.recordings.maps import image_of
from passerby.training import layout

_READ = {
    "depth": ("camera.yaml", "labels.csv", "depth/[!.]*"),
    "laser": ("scans.mcap", "labels.csv", "region.yaml"),
    "places": ("map.yaml", "places.png", "split.yaml", "simulated.txt"),
}


def content_digest(recording: Path) -> str:
    task = layout.task_of(recording) or "depth"
    files = [file for pattern in _READ[task] for file in sorted(recording.glob(pattern))]
    if task == "places":
        files.append(image_of(recording / "map.yaml"))
    names = [recording.name, *(file.name for file in files)]
    return hashlib.sha256(repr((sha256(*files), names)).encode()).hexdigest()

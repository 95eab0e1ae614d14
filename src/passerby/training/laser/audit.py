"""What a laser recording's labels and scans say of each other, as tables for the label rules."""

import hashlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from passerby.recordings.labels import SCANS, ignore_flag, label_rows
from passerby.recordings.scans import ScanRecording
from passerby.sensors.laser import points_of
from passerby.training.audit import Audit, label_table
from passerby.training.parameters import ValidateSettings

_NUMBERS = ["frame", "x", "y"]


def audit(path: Path, settings: ValidateSettings) -> Audit:
    """Goes through the scans once. A region labels every scan that has no row."""
    recording, rows = ScanRecording(path), _read_table(path / "labels.csv")
    region, rows_of = recording.region, defaultdict(list)
    for index, frame in enumerate(rows.frame):
        rows_of[frame].append(index)
    spots = rows.x.to_numpy() + 1j * rows.y.to_numpy()
    support, scans, frames, inside = np.full(len(rows), np.nan), [], 0, 0
    for scan in recording:
        if not (indices := rows_of.get(scan.number, [])) and not region:
            continue
        frames += 1
        returns = points_of(scan)
        if len(returns):  # blank scans are alike without being copies
            digest = hashlib.sha256(returns.tobytes()).hexdigest()
            scans.append((f"{path / SCANS}, frame {scan.number}", digest))
        gaps = np.abs(spots[indices, None] - returns)
        support[indices] = np.count_nonzero(gaps < settings.support_radius_m, axis=1)
        if region and region.people_inside and not inside:
            inside = int(region.holds(returns).sum())
    counted = ~rows.nobody & ~rows.ignored
    rows["has_image"] = ~np.isnan(support)
    rows["support"] = np.where(counted & np.isfinite(spots), support, np.nan)
    images = pd.DataFrame(scans, columns=["file", "digest"])
    facts = {"returns_inside": inside} if region and region.people_inside else {}
    return Audit(path, path.parent.name, rows, images, frames, bool(counted.any() or facts), facts)


def _read_table(path: Path) -> pd.DataFrame:
    cells = dict(label_rows(path, ["ignored"])) if path.exists() else {}
    words = [row["ignore"] or row["ignored"] for row in cells.values()]
    flags = [ignore_flag(word) for word in words]
    return label_table(path, cells, _NUMBERS, _NUMBERS[1:]).assign(
        ignore=np.array(words, object),
        ignored=np.array([bool(flag) for flag in flags], bool),
        flag_is_known=np.array([flag is not None for flag in flags], bool),
    )

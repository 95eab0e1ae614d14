"""What a recording's labels and images say of each other, as tables for the label rules."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.recordings.labels import COLUMNS, IGNORED_OCCLUSION, read_rows
from passerby.recordings.opening import open_recording
from passerby.sensors.camera import Camera
from passerby.training.parameters import ValidateSettings

NUMBERS = ["frame", "x", "y", "height", "occlusion"]
_ABOVE_FLOOR_M = 0.15


@dataclass(frozen=True)
class Audit:
    path: Path
    split: str
    rows: pd.DataFrame  # of the labels
    images: pd.DataFrame  # the `file` and `digest` of each labelled frame that has some reading
    frames: int  # that are labelled
    has_people: bool
    facts: Mapping[str, object] = field(default_factory=dict)  # of the recording as a whole


def audit(path: Path, settings: ValidateSettings) -> Audit:
    recording = open_recording(path)
    rows = _read_table(path / "labels.csv")
    rows["has_image"] = rows.frame.isin(recording.images)
    support = _Support(recording.camera, path, settings)
    counts, images = {}, []
    for number, group in rows[rows.has_image].groupby("frame"):
        depth = recording.frame(int(number)).depth
        if depth.min() != depth.max():  # blank frames are alike without being copies
            digest = hashlib.sha256(depth.tobytes()).hexdigest()
            images.append((str(recording.images[int(number)]), digest))
        for row in group[~group.nobody & ~(group.occlusion >= IGNORED_OCCLUSION)].itertuples():
            counts[row.Index] = support(depth, row.x, row.y, row.height)
    rows["support"] = pd.Series(counts, dtype=float)
    digests = pd.DataFrame(images, columns=["file", "digest"])
    return Audit(path, path.parent.name, rows, digests, rows.frame.nunique(), not rows.nobody.all())


def _read_table(path: Path) -> pd.DataFrame:
    cells = dict(read_rows(path, COLUMNS))
    if not cells:
        raise PasserbyError(f"{path}: no rows. Label a frame, or remove the recording.")
    postures = [row["posture"] or None for row in cells.values()]
    return label_table(path, cells, NUMBERS, COLUMNS[1:]).assign(posture=postures)


def label_table(
    path: Path,
    cells: Mapping[int, Mapping[str, str]],
    numbers: Sequence[str],
    of_person: Sequence[str],
) -> pd.DataFrame:
    """The `numbers` of each line's cells. A row with nothing `of_person` says `nobody`."""
    text = np.array([[row[name] for name in numbers] for row in cells.values()], object)
    values = pd.to_numeric(text.ravel(), errors="coerce").astype(float).reshape(-1, len(numbers))
    readable = np.isfinite(values)
    unreadable = [" ".join(row[~flags]).strip() for row, flags in zip(text, readable, strict=True)]
    nobody = [not any(row[name] for name in of_person) for row in cells.values()]
    columns = {
        "file": np.full(len(cells), str(path), object),
        "row": np.array(list(cells), int),
        "unreadable": np.array(unreadable, object),
        "nobody": np.array(nobody, bool),
    }
    return pd.DataFrame(
        dict(zip(numbers, np.where(readable, values, np.nan).T, strict=True)) | columns
    )


class _Support:
    """Counts the readings where a label says that a person is."""

    def __init__(self, camera: Camera, path: Path, settings: ValidateSettings) -> None:
        if camera.mount is None:
            raise PasserbyError(f"{path / 'camera.yaml'}: no mount, which labels need. Add one.")
        self._rays = camera.rays() @ (camera.mount.rotation().T * camera.depth_unit_m).astype("f4")
        self._camera_height = camera.mount.height_m
        self._settings = settings

    def __call__(self, depth: NDArray[np.uint16], x: float, y: float, height: float) -> int:
        radius = self._settings.support_radius_m
        for stride in (8, 2, 1):  # a few pixels settle it for nearly every label
            readings, rays = depth[::stride, ::stride], self._rays[::stride, ::stride]
            z = rays[..., 2] * readings + self._camera_height
            near = (rays[..., 0] * readings - x) ** 2 + (rays[..., 1] * readings - y) ** 2
            on_body = (near < radius**2) & (z > _ABOVE_FLOOR_M) & (z < height + radius)
            count = int(np.count_nonzero(on_body & (readings > 0) & (readings < 65535)))
            if count >= self._settings.min_support_points:
                break
        return count

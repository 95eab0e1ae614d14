"""What a map and its painting say of each other, as tables for the label rules."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from passerby.files import is_there
from passerby.recordings.maps import PLACES, read_map
from passerby.recordings.painting import PAINTING, SPLIT, PaintedMap, misfit, read_places
from passerby.training.audit import Audit
from passerby.training.parameters import ValidateSettings


def audit(path: Path, settings: ValidateSettings) -> Audit:
    """`rows` counts the painted free cells of each place, in each `part` of the map."""
    grid, places = read_map(path), read_places(path / PAINTING)
    cause = misfit(places, grid)
    facts: dict[str, object] = {"fits": not cause, "misfit": cause}
    rows = []
    if not cause:
        painted = PaintedMap(path, grid, places)
        for name in ("train", "test") if is_there(path / SPLIT) else ("train",):
            cells = painted.part(name)
            counts = np.bincount(cells[cells > 0], minlength=len(PLACES) + 1)[1:]
            rows += [(name, *count) for count in zip(PLACES, counts.tolist(), strict=True)]
        cells = places[grid.free]
        facts["free_share"] = int(np.count_nonzero(cells)) / (np.count_nonzero(places) or 1)
    digest = hashlib.sha256(np.packbits(grid.free).tobytes()).hexdigest()
    images = pd.DataFrame({"file": [str(path / "map.yaml")], "digest": [digest]})
    table = pd.DataFrame(rows, columns=["part", "place", "cells"])
    return Audit(path, path.parent.name, table, images, 1, False, facts)

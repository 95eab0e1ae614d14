"""A painted map as examples: scans cast at some of its cells."""

import zlib
from pathlib import Path

import numpy as np

from passerby.errors import PasserbyError
from passerby.places.features import describe
from passerby.places.settings import PlaceSettings
from passerby.places.survey import MapScanner
from passerby.recordings.maps import PLACES
from passerby.recordings.painting import PAINTING, open_painted
from passerby.simulation.places.recording import SIMULATED
from passerby.training.examples import Examples
from passerby.training.places.parameters import PlaceFeaturizeSettings
from passerby.training.places.scanners import with_flaws

CLASSES = PLACES
_BATCH = 256


def featurize(path: Path, run: PlaceSettings, settings: PlaceFeaturizeSettings) -> Examples:
    """Depends on the painting and the settings alone, not on the folder's name."""
    painted = open_painted(path)
    places = painted.part("train")
    cells = np.argwhere(places)
    if not len(cells):
        raise PasserbyError(f"{path / PAINTING}: no free cell is painted. Paint some.")
    random = np.random.default_rng(zlib.crc32(places.tobytes()))
    classes = places[*cells.T].astype(np.int8) - 1
    count, weights = settings.own_cells, np.ones(len(cells))
    if (path / SIMULATED).exists():
        count = settings.simulated_cells
        weights[classes == CLASSES.index("corridor")] = settings.corridor_weight
        weights[classes == CLASSES.index("doorway")] = settings.doorway_weight
    drawn = np.sort(random.choice(len(cells), count, p=weights / weights.sum()))
    scan, features = MapScanner(painted.grid, run.max_range_m), []
    for first in range(0, count, _BATCH):
        ranges = scan(cells[drawn[first : first + _BATCH]])
        mirrored, flawed = random.random((2, len(ranges))) < [[0.5], [settings.flawed_share]]
        ranges[mirrored] = ranges[mirrored, ::-1]
        ranges[flawed] = with_flaws(ranges[flawed], random)
        features.append(describe(ranges, run))
    return Examples(np.vstack(features), classes[drawn], np.empty((count, 0), np.float32))

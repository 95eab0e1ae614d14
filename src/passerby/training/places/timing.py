"""The place labeller's time for one scan and for a whole map, on one core."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.places.labeller import PlaceLabeller
from passerby.places.settings import BEAMS
from passerby.places.survey import MapScanner, label_map
from passerby.recordings.maps import read_map
from passerby.sensors.laser import Laser
from passerby.training import stopwatch
from passerby.training.parameters import Parameters

_SCANNER_RADIUS_M = 0.05  # a cell can be closer to a wall, and its ranges would pass for no return


def benchmark(model: Path, recordings: Sequence[Path], parameters: Parameters) -> stopwatch.Summary:
    """`map_s` is for the map with the most floor."""
    settings, floors = parameters.places.benchmark, {}
    labeller = PlaceLabeller(Laser(0, math.tau / BEAMS), model)

    def time_once(ranges: NDArray[np.float32]) -> stopwatch.Times:
        return stopwatch.time_laps(lambda _: labeller(ranges))

    def time_one(path: Path, count: int) -> list[stopwatch.Times]:
        grid = read_map(path)
        cells = np.argwhere(grid.free)
        floors[path] = len(cells) * grid.resolution_m**2
        cells = np.random.default_rng(0).choice(cells, count)
        scans = MapScanner(grid, labeller.settings.max_range_m)(cells).clip(_SCANNER_RADIUS_M)
        return stopwatch.best_of(settings.rounds, list(scans), time_once)

    times = stopwatch.time_recordings(recordings, settings.scans, time_one)
    figures, steps = stopwatch.summarise_times(times)
    largest = max(floors, key=floors.__getitem__)
    with stopwatch.one_core():
        whole = stopwatch.time_laps(lambda _: label_map(read_map(largest), labeller))
    map_s = round(whole["total"] / 1e3, 3)
    return figures | {"map_s": map_s, "map_floor_m2": round(floors[largest])}, steps

"""The laser detector's time for each step, on one core."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from passerby.laser.detector import LaserDetector
from passerby.recordings.scans import ScanRecording
from passerby.training import stopwatch
from passerby.training.parameters import Parameters


def benchmark(model: Path, recordings: Sequence[Path], parameters: Parameters) -> stopwatch.Summary:
    settings, detect = parameters.laser.benchmark, LaserDetector(model=model)

    def time_one(path: Path, count: int) -> list[stopwatch.Times]:
        calls = [partial(detect, scan) for scan in islice(ScanRecording(path), count)]
        return stopwatch.best_of(settings.rounds, calls, stopwatch.time_laps)

    return stopwatch.summarise_times(
        stopwatch.time_recordings(recordings, settings.scans, time_one)
    )

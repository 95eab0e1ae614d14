"""Write simulated recordings."""

from functools import partial
from pathlib import Path

from prefect import flow

from passerby.files import atomically
from passerby.pipelines.runtime import fan_out
from passerby.simulation.depth.recording import simulate_recording
from passerby.simulation.settings import SimulationSettings
from passerby.training import layout
from passerby.training.parameters import read_parameters


@flow
def simulate() -> None:
    settings = read_parameters().simulate
    jobs = [(name, n) for name, split in settings.splits.items() for n in range(split.recordings)]
    with atomically(layout.DEPTH.simulated) as folder:
        fan_out(partial(_simulate_one, folder, settings), jobs, "simulate")


def _simulate_one(folder: Path, settings: SimulationSettings, job: tuple[str, int]) -> None:
    split, number = job
    simulate_recording(folder / split / f"{split}-{number:04}", settings, split, number)

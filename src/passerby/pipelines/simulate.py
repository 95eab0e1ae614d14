"""Write simulated recordings."""

from functools import partial
from pathlib import Path

from prefect import flow

from passerby.files import atomically
from passerby.pipelines.runtime import fan_out
from passerby.settings import Settings
from passerby.training import layout
from passerby.training.parameters import read_parameters
from passerby.training.parts import part

PARTS = ("simulation",)


@flow
def simulate(task: str) -> None:
    settings = read_parameters().of(task).simulate
    jobs = [(name, n) for name, split in settings.splits.items() for n in range(split.recordings)]
    with atomically(layout.of(task).simulated) as folder:
        fan_out(partial(_simulate_one, task, folder, settings), jobs, "simulate")


def _simulate_one(task: str, folder: Path, settings: Settings, job: tuple[str, int]) -> None:
    split, number = job
    destination = folder / split / f"{split}-{number:04}"
    part(task, "simulation").simulate_recording(destination, settings, split, number)

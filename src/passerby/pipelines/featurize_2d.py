"""Turn the laser's or the places' simulated training recordings into examples."""

from functools import partial

from prefect import flow

from passerby.files import atomically
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.own_samples import featurize_one
from passerby.training.parameters import read_parameters

PARTS = ("samples",)


@flow
def featurize_2d(task: str) -> None:
    files = layout.of(task)
    with atomically(files.features) as folder:
        jobs = [(path, folder) for path in files.recordings("train")]
        fan_out(partial(featurize_one, read_parameters()), jobs, "featurize")

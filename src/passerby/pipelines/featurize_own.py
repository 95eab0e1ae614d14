"""Featurize those of the user's recordings that are new or changed."""

from functools import partial

from prefect import flow

from passerby.pipelines.runtime import fan_out
from passerby.training import own_samples
from passerby.training.parameters import read_parameters


@flow
def featurize_own(task: str) -> None:
    parameters = read_parameters()
    if pending := own_samples.keep_current(parameters, task):
        fan_out(partial(own_samples.featurize_one, parameters), pending, "featurize")
    print(f"Featurized: {', '.join(path.name for path, _ in pending) or 'nothing new'}.")

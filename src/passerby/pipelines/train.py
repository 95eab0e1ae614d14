"""Fit the model, and choose its settings and threshold on the validation recordings."""

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.fitting import train_model
from passerby.training.parameters import read_parameters


@flow
def train() -> None:
    write_json(layout.TRAINING, train_model(layout.UNGATED_MODEL, read_parameters(), fan_out))

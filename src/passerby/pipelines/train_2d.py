"""Fit the laser's or the places' model."""

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.example_fitting import train_model
from passerby.training.parameters import read_parameters

PARTS = ("samples", "evaluation")


@flow
def train_2d(task: str) -> None:
    write_json(layout.of(task).training, train_model(task, read_parameters(), fan_out))

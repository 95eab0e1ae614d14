"""Put a model that has passed its gates in `models/`."""

from prefect import flow

from passerby.training.gates import export_model


@flow
def export(task: str) -> None:
    export_model(task)

"""Time the model. Nothing is fanned out, so that nothing runs beside it."""

from prefect import flow

from passerby.files import sha256, write_json
from passerby.training import layout
from passerby.training.parameters import read_parameters
from passerby.training.parts import part

PARTS = ("timing",)


@flow
def benchmark(task: str) -> None:
    files = layout.of(task)
    model, recordings = files.ungated_model, files.recordings("test")
    figures, steps = part(task, "timing").benchmark(model, recordings, read_parameters())
    write_json(files.step_times, {"model_sha256": sha256(model), "steps": steps})
    write_json(files.timing, figures)

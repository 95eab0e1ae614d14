"""Time the model. Nothing is fanned out, so that nothing runs beside it."""

from prefect import flow

from passerby.files import sha256, write_json
from passerby.training import layout
from passerby.training.parameters import read_parameters
from passerby.training.timing import summarise_times, time_steps


@flow
def benchmark() -> None:
    parameters, model = read_parameters(), layout.DEPTH.ungated_model
    depth = parameters.chosen.depth
    times = time_steps(model, layout.DEPTH.recordings("test"), depth, parameters.benchmark)
    figures, steps = summarise_times(times)
    write_json(layout.DEPTH.step_times, {"model_sha256": sha256(model), "steps": steps})
    write_json(layout.DEPTH.timing, figures)

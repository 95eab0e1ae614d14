"""Run the model on the simulated test recordings, and apart from them on the user's."""

from functools import partial

from prefect import flow

from passerby.files import atomically, write_json, write_text
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.parameters import read_parameters
from passerby.training.parts import part

PARTS = ("evaluation",)


@flow
def evaluate(task: str) -> None:
    files, measure = layout.of(task), part(task, "evaluation").evaluate
    evaluated = partial(measure, files.ungated_model, parameters=read_parameters(), fan_out=fan_out)
    evaluation = evaluated(files.recordings("test"))
    figures = evaluation.figures()
    with atomically(files.evaluation) as folder:
        evaluation.write_details(folder)
        if recordings := files.own_recordings("test"):
            own = evaluated(recordings)
            own.write_details(folder / "own")
            own_figures = own.figures()
            figures |= {f"own_{name}": own_figures[name] for name in own.OWN_FIGURES}
    write_text(files.plot, evaluation.plot().to_csv(index=False))
    write_json(files.accuracy, figures)

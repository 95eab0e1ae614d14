"""Run the model on the simulated test recordings, and apart from them on the user's."""

from pathlib import Path

from prefect import flow

from passerby.files import atomically, write_json, write_text
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.evaluation import Evaluation
from passerby.training.matching import judge_model
from passerby.training.parameters import read_parameters


@flow
def evaluate() -> None:
    parameters, model = read_parameters(), layout.DEPTH.ungated_model

    def evaluated(recordings: list[Path]) -> Evaluation:
        outcome = judge_model(model, recordings, parameters.protocol, fan_out)
        return Evaluation(model, outcome, parameters.protocol.fppi, parameters.evaluate)

    evaluation = evaluated(layout.DEPTH.recordings("test"))
    figures = evaluation.figures()
    with atomically(layout.DEPTH.evaluation) as folder:
        evaluation.write_details(folder)
        if recordings := layout.DEPTH.own_recordings("test"):
            own = evaluated(recordings)
            own.write_details(folder / "own")
            figures |= own.own_figures()
    write_text(layout.DEPTH.det_curve, evaluation.det_curve().to_csv(index=False))
    write_json(layout.DEPTH.accuracy, figures)

"""Run the model on the test recordings."""

from prefect import flow

from passerby.files import atomically, write_json, write_text
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.evaluation import Evaluation
from passerby.training.matching import judge_model
from passerby.training.parameters import read_parameters


@flow
def evaluate() -> None:
    parameters, model = read_parameters(), layout.UNGATED_MODEL
    outcome = judge_model(model, layout.recordings("test"), parameters.protocol, fan_out)
    evaluation = Evaluation(model, outcome, parameters.protocol.fppi, parameters.evaluate)
    with atomically(layout.EVALUATION) as folder:
        evaluation.write_details(folder)
    write_text(layout.DET_CURVE, evaluation.det_curve().to_csv(index=False))
    write_json(layout.ACCURACY, evaluation.figures())

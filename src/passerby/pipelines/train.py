"""Fit the model, and choose its settings and threshold on the validation recordings."""

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.study.learners import learn_adaboost, learn_template
from passerby.training import layout
from passerby.training.fitting import Learner, learn_svm, train_model
from passerby.training.parameters import read_parameters

LEARNERS: dict[str, Learner] = {
    "svm": learn_svm,
    "adaboost": learn_adaboost,
    "template": learn_template,
}


@flow
def train(task: str) -> None:
    parameters, files = read_parameters(), layout.of(task)
    learner = LEARNERS[parameters.chosen.classifier]
    write_json(files.training, train_model(files.ungated_model, parameters, fan_out, learner))

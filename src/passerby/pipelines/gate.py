"""Hold the figures to their limits. The report is written whether they pass or not."""

from prefect import flow

from passerby.training.gates import judge_ungated_model, require_passed
from passerby.training.parameters import read_parameters
from passerby.training.report import write_report


@flow
def gate(task: str) -> None:
    parameters = read_parameters()
    verdicts = judge_ungated_model(task, parameters.of(task).gate)
    write_report(task, verdicts, parameters.protocol.fppi)
    require_passed(verdicts, task)

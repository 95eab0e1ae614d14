"""Check the labels."""

from functools import partial

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.parameters import read_parameters
from passerby.training.parts import part

PARTS = ("audit", "label_rules")


@flow
def validate(task: str) -> None:
    settings, files = read_parameters().validation, layout.of(task)
    audit = partial(part(task, "audit").audit, settings=settings)
    audits = fan_out(audit, files.recordings(), "validate")
    write_json(files.label_counts, part(task, "label_rules").check_labels(audits, settings))

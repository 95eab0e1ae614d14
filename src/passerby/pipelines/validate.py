"""Check the labels."""

from functools import partial

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout
from passerby.training.audit import audit
from passerby.training.label_rules import check_labels
from passerby.training.parameters import read_parameters


@flow
def validate() -> None:
    settings = read_parameters().validation
    audits = fan_out(partial(audit, settings=settings), layout.DEPTH.recordings(), "validate")
    write_json(layout.DEPTH.label_counts, check_labels(audits, settings))

"""Check the labels of the user's recordings, and give each new one its split."""

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout, splits
from passerby.training.parameters import read_parameters


@flow
def validate_own() -> None:
    ledger, counts = splits.read_ledger(), dict[str, object]()
    if recordings := splits.labelled_recordings():
        from passerby.training.admission import admit  # slow to import

        ledger, counts = admit(recordings, ledger, read_parameters(), fan_out)
    splits.write_ledger(ledger)
    write_json(layout.DEPTH.own_label_counts, counts)

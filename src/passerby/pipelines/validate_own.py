"""Check the labels of the user's recordings, and give each new one its split."""

from prefect import flow

from passerby.files import write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout, splits
from passerby.training.parameters import read_parameters


@flow
def validate_own(task: str) -> None:
    files, counts = layout.of(task), dict[str, object]()
    ledger = None if task == "places" else splits.read_ledger(files)
    if recordings := splits.labelled_recordings(task):
        from passerby.training.admission import admit, admit_maps  # slow to import

        if ledger is None:
            counts = admit_maps(recordings, read_parameters(), fan_out)
        else:
            ledger, counts = admit(recordings, ledger, read_parameters(), fan_out, task)
    if ledger is not None:
        splits.write_ledger(ledger, files)
    write_json(files.own_label_counts, counts)

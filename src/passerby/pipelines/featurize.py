"""Describe and label the candidates of the training and validation recordings."""

from functools import partial
from math import ceil
from pathlib import Path

from prefect import flow

from passerby.files import atomically, write_json
from passerby.pipelines.runtime import fan_out
from passerby.training import layout, samples
from passerby.training.parameters import Parameters, read_parameters


@flow
def featurize(task: str) -> None:
    parameters, files = read_parameters(), layout.of(task)
    recordings = []
    for split in map(files.recordings, layout.SPLITS[:2]):
        recordings += split[: ceil(len(split) * parameters.featurize.recording_share)]
    with atomically(files.features) as folder:
        counts = fan_out(partial(_featurize_one, folder, parameters), recordings, "featurize")
    coverage = samples.summarise_coverage(counts)
    write_json(files.coverage, coverage)
    print("{with_candidate} of {people} labelled people have a candidate.".format(**coverage))


def _featurize_one(folder: Path, parameters: Parameters, path: Path) -> samples.Coverage:
    split = folder / path.parent.name
    return samples.featurize(path, split, parameters.chosen.depth, parameters.featurize)

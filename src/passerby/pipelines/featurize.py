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
def featurize() -> None:
    parameters = read_parameters()
    recordings = []
    for split in map(layout.DEPTH.recordings, layout.SPLITS[:2]):
        recordings += split[: ceil(len(split) * parameters.featurize.recording_share)]
    with atomically(layout.DEPTH.features) as folder:
        counts = fan_out(partial(_featurize_one, folder, parameters), recordings, "featurize")
    coverage = samples.summarise_coverage(counts)
    write_json(layout.DEPTH.coverage, coverage)
    print("{with_candidate} of {people} labelled people have a candidate.".format(**coverage))


def _featurize_one(folder: Path, parameters: Parameters, path: Path) -> samples.Coverage:
    split = folder / path.parent.name
    return samples.featurize(path, split, parameters.chosen.depth, parameters.featurize)

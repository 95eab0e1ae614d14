"""Places in real buildings. FOLDER holds a folder for each, with `places.png` and `split.yaml`.

places.py FOLDER [NAME...]   trains on one half of each, and tests on the other
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from passerby import PlaceLabeller
from passerby.model import Metadata
from passerby.places.survey import label_map
from passerby.recordings.painting import open_painted
from passerby.training import layout
from passerby.training.dense import fit_dense
from passerby.training.examples import Examples
from passerby.training.graph import save_model
from passerby.training.own_samples import weight
from passerby.training.parameters import read_parameters
from passerby.training.places.samples import CLASSES, featurize
from passerby.training.stumps import fit_stumps


def trained(examples, weights, method, seed, path):
    fit, settings = (fit_dense, method.net) if method.net else (fit_stumps, method.stumps)
    learnt = fit(examples, weights, len(CLASSES), settings, np.random.default_rng(seed))
    metadata = Metadata(
        task="places",
        settings=method.run.model_dump(),
        classes=CLASSES,
        threshold=0,
        data_sha256="",
        parameters_sha256="",
    )
    save_model(path, learnt.graph(), metadata)
    return PlaceLabeller(model=path)


def report(building, title, labeller):
    painted = open_painted(building)
    truth, found = painted.part("test"), label_map(painted.grid, labeller)
    right, truth = (found == truth)[truth > 0], truth[truth > 0]
    recall = np.mean([right[truth == place].mean() for place in np.unique(truth)])
    print(f"| {building.name} | {title} | {right.mean():.1%} | {recall:.1%} |", flush=True)


def halves(buildings, scratch):
    """The generated plans are those of `make repro TASKS=places`."""
    parameters, plans = read_parameters(), layout.of("places").recordings("train")
    places, model = parameters.places, scratch / "model.onnx"
    print("| building | model | accuracy | mean class recall |\n|---|---|---|---|")
    for building in buildings:
        report(building, "bundled", PlaceLabeller())
    for name, method in places.methods.items():
        simulated = Examples.join([featurize(p, method.run, places.featurize) for p in plans])
        for building in buildings:
            own = featurize(building, method.run, places.featurize)
            counts = [len(simulated), len(own)]
            mixed = Examples.join([simulated, own])
            weights = np.repeat([1, weight(*counts, parameters.own)], counts)
            for title, data in (
                ("with plans", (mixed, weights)),
                ("alone", (own, np.ones(len(own)))),
            ):
                labeller = trained(*data, method, places.train.seed, model)
                report(building, f"{name}, {title}", labeller)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    names = options.names or sorted(p.parent.name for p in options.folder.glob("*/places.png"))
    if not names:
        parser.error(f"{options.folder} holds no painted building")
    with tempfile.TemporaryDirectory() as scratch:
        halves([options.folder / name for name in names], Path(scratch))


if __name__ == "__main__":
    main()

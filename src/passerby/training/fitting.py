"""From the featurized recordings to a model file."""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from passerby.files import sha256
from passerby.model import Metadata
from passerby.training import layout
from passerby.training.classifier import fit_classifier
from passerby.training.graph import classifier_graph, save_model
from passerby.training.matching import FanOut, judge_model
from passerby.training.parameters import Parameters
from passerby.training.samples import CLASSES, Samples


def train_model(destination: Path, parameters: Parameters, fan_out: FanOut) -> dict[str, float]:
    """Opens no test recording. Returns what was chosen, and how it does on validation."""
    files = {split: sorted((layout.FEATURES / split).glob("*.npz")) for split in layout.SPLITS[:2]}
    train, validation = map(Samples.load, files.values())
    random = np.random.default_rng(parameters.train.seed)
    classifier = fit_classifier(train, validation, parameters.chosen.svm, random)
    graph = classifier_graph(classifier)

    used = parameters.model_dump(include={"featurize", "train", "protocol"})
    used |= parameters.chosen.model_dump()
    metadata = Metadata(
        task="depth",
        settings=parameters.chosen.depth.model_dump(),
        classes=CLASSES,
        threshold=0,
        data_sha256=sha256(*files["train"], *files["validation"]),
        parameters_sha256=hashlib.sha256(json.dumps(used, sort_keys=True).encode()).hexdigest(),
    )
    # The threshold is found by running the graph as the robot will.
    with TemporaryDirectory(dir=layout.FEATURES.parent) as scratch:
        save_model(draft := Path(scratch) / destination.name, graph, metadata)
        outcome = judge_model(draft, layout.recordings("validation"), parameters.protocol, fan_out)
    threshold = min(outcome.threshold_at(parameters.train.default_fppi), 1)
    save_model(destination, graph, metadata.model_copy(update={"threshold": threshold}))
    svm = classifier["svm"]
    return {
        "c": svm.c,
        "gamma": round(svm.gamma * classifier.n_features_in_, 6),
        "support_vectors": len(svm.weights_),
        "threshold": round(threshold, 4),
        "validation_recall": round(outcome.recall_at(parameters.protocol.fppi), 4),
    }

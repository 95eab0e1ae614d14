"""From the featurized recordings to a model file."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.training import layout, own_samples
from passerby.training.classifier import fit_classifier
from passerby.training.graph import classifier_graph, side_by_side
from passerby.training.matching import FanOut
from passerby.training.model_file import describe_model, save_detector
from passerby.training.parameters import DetectorSettings, Parameters
from passerby.training.retakes import retake
from passerby.training.samples import CLASSES, NOBODY, UNCLEAR, Samples
from passerby.training.screening import fit_screen, screen_samples

TWO_CLASSES = ("nobody", "unknown")


@dataclass(frozen=True)
class Fitted:
    graph: onnx.ModelProto  # `features` in, `probabilities` out
    facts: dict[str, float]


# Takes the training and the validation samples. Each has every class, and no unclear sample.
Learner = Callable[[Samples, Samples, DetectorSettings, np.random.Generator], Fitted]


def learn_svm(
    train: Samples, validation: Samples, detector: DetectorSettings, random: np.random.Generator
) -> Fitted:
    classifier = fit_classifier(train, validation, detector, random)
    svm = classifier["svm"]
    gamma = round(svm.gamma * train.features.shape[1], 6)
    facts = {"c": svm.c, "gamma": gamma, "support_vectors": len(svm.weights_)}
    return Fitted(classifier_graph(classifier), facts)


def train_model(
    destination: Path, parameters: Parameters, fan_out: FanOut, learner: Learner = learn_svm
) -> dict[str, float]:
    """Opens no test recording. Returns what was chosen, and how it does on validation."""
    train, validation = (
        sorted(layout.DEPTH.features.glob(f"{s}/*.npz")) for s in layout.SPLITS[:2]
    )
    classes = CLASSES if parameters.chosen.classes == "postures" else TWO_CLASSES
    own = own_samples.feature_files() if parameters.own.share else []
    fitted = _fit(train, own, validation, classes, parameters, fan_out, learner)
    used = parameters.model_dump(include={"featurize", "train", "protocol"})
    used |= parameters.chosen.model_dump()
    if own:
        used |= parameters.own.model_dump(include={"share", "max_weight", "retake_shift_m"})
    data = [*train, *own, *validation]
    metadata = describe_model("depth", parameters.chosen.depth, classes, data, used)
    recordings = [layout.DEPTH.simulated / "validation" / file.stem for file in validation]
    protocol, fppi = parameters.protocol, parameters.train.default_fppi
    return fitted.facts | save_detector(
        destination, fitted.graph, metadata, recordings, protocol, fppi, fan_out
    )


def _fit(
    train: list[Path],
    own_files: list[Path],
    validation: list[Path],
    classes: Sequence[str],
    parameters: Parameters,
    fan_out: FanOut,
    learner: Learner,
) -> Fitted:
    random = np.random.default_rng(parameters.train.seed)
    screen, net_settings, net = parameters.chosen.depth.screen, parameters.train.net, None
    own = Samples.load(own_files) if own_files else None
    if screen:
        # The net is too sure of frames that it has seen for the SVM to learn its errors there.
        held_out = train[:: net_settings.held_out_every]
        if not (seen := [file for file in train if file not in held_out]):
            raise PasserbyError("the cascade needs two training recordings or more. Add some.")
        shown, importance, own = _show_net(Samples.load(seen), own, own_files, parameters, fan_out)
        net, train = fit_screen(shown, importance, screen, net_settings, random), held_out

    def prepare(samples: Samples, split: str) -> Samples:
        samples = samples[samples.classes != UNCLEAR]
        if screen and net:
            samples = screen_samples(net, samples, screen)
        samples = replace(samples, classes=samples.classes.clip(NOBODY, len(classes) - 1))
        for number, name in enumerate(classes):
            if number not in samples.classes:
                raise PasserbyError(f"no {split} candidate is of class '{name}'. Add recordings.")
        return samples

    samples = Samples.load(train)
    if own:
        weight = own_samples.weight(len(samples), len(own), parameters.own)
        samples, weights = own_samples.mix(samples, own, weight)
        # Repeated rows weigh the same with every learner, and in its draws of rows.
        repeats = np.diff(np.rint(np.cumsum(weights)), prepend=0).astype(int)
        samples = samples[np.arange(len(samples)).repeat(repeats)]
    fitted = learner(
        prepare(samples, "training"),
        prepare(Samples.load(validation), "validation"),
        parameters.chosen,
        random,
    )
    return replace(fitted, graph=side_by_side(net, fitted.graph)) if net else fitted


def _show_net(
    simulated: Samples,
    own: Samples | None,
    own_files: list[Path],
    parameters: Parameters,
    fan_out: FanOut,
) -> tuple[Samples, NDArray[np.floating], Samples | None]:
    """What the net learns from, how much each counts, and the user's samples that it never sees."""
    if not own:
        return simulated, np.ones(len(simulated)), None
    held = own_samples.held_out(own, parameters.train.net.held_out_every)
    weight = own_samples.weight(len(simulated), int(np.sum(~held)), parameters.own)
    takes = math.ceil(weight)
    recordings = [layout.OWN_RECORDINGS / file.stem for file in own_files]
    shown = retake(own, recordings, takes, parameters, fan_out) if takes > 1 else own
    return *own_samples.mix(simulated, shown[~held.repeat(takes)], weight / takes), own[held]

"""From the laser's or the places' examples to a model file."""

from pathlib import Path

import numpy as np
import onnx

from passerby.errors import PasserbyError
from passerby.training import layout, own_samples
from passerby.training.examples import Examples
from passerby.training.graph import save_model
from passerby.training.matching import FanOut
from passerby.training.model_file import describe_model, save_detector
from passerby.training.parameters import Parameters
from passerby.training.parts import part


def train_model(task: str, parameters: Parameters, fan_out: FanOut) -> dict[str, float | None]:
    """Opens no test recording. Returns what was chosen, and how it does on validation."""
    files, section = layout.of(task), parameters.of_2d(task)
    simulated, classes = sorted(files.features.glob("*.npz")), part(task, "samples").CLASSES
    own = own_samples.feature_files(task) if parameters.own.share else []
    graph, facts = _fit(task, simulated, own, parameters)
    used = section.model_dump(include={"featurize", "train"}) | section.chosen.model_dump()
    if own:
        used |= parameters.own.model_dump(include={"share", "max_weight"})
    metadata = describe_model(task, section.chosen.run, classes, [*simulated, *own], used)
    model, validation = files.ungated_model, files.recordings("validation")
    if task == "laser":
        protocol, fppi = parameters.protocol, parameters.laser.train.default_fppi
        return facts | save_detector(model, graph, metadata, validation, protocol, fppi, fan_out)
    save_model(model, graph, metadata)
    figures = part(task, "evaluation").evaluate(model, validation, parameters, fan_out).figures()
    return facts | {"validation_accuracy": figures["accuracy"]}


def _fit(
    task: str, simulated: list[Path], own: list[Path], parameters: Parameters
) -> tuple[onnx.ModelProto, dict[str, float | None]]:
    section, classes = parameters.of_2d(task), part(task, "samples").CLASSES
    examples = Examples.load(simulated)
    count = len(examples)
    if own:
        examples = Examples.join([examples, Examples.load(own)])
    for number, name in enumerate(classes):
        if number not in examples.classes:
            raise PasserbyError(f"no training example is of class '{name}'. Add recordings.")
    own_count = len(examples) - count
    weight = own_samples.weight(count, own_count, parameters.own)
    weights = np.repeat([1.0, weight], [count, own_count])
    random, method = np.random.default_rng(section.train.seed), section.chosen
    if method.net:
        from passerby.training.dense import fit_dense  # slow to import

        graph = fit_dense(examples, weights, len(classes), method.net, random).graph()
    else:
        from passerby.training.stumps import fit_stumps

        assert method.stumps
        graph = fit_stumps(examples, weights, len(classes), method.stumps, random).graph()
    return graph, {"examples": count, "own_examples": own_count, "own_weight": round(weight, 3)}

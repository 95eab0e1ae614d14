"""What a fitted graph needs to be a model: its metadata, and a detector's default threshold."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx

from passerby.files import sha256
from passerby.model import Metadata
from passerby.settings import Settings
from passerby.training import layout
from passerby.training.graph import save_model
from passerby.training.matching import FanOut, judge_model
from passerby.training.parameters import ProtocolSettings


def describe_model(
    task: str,
    run: Settings,
    classes: Sequence[str],
    data: Sequence[Path],
    parameters: Mapping[str, object],
) -> Metadata:
    return Metadata(
        task=task,
        settings=run.model_dump(exclude_defaults=True),
        classes=tuple(classes),
        threshold=0,
        data_sha256=sha256(*data),
        parameters_sha256=hashlib.sha256(
            json.dumps(parameters, sort_keys=True).encode()
        ).hexdigest(),
    )


def save_detector(
    destination: Path,
    graph: onnx.ModelProto,
    metadata: Metadata,
    validation: Sequence[Path],
    protocol: ProtocolSettings,
    default_fppi: float,
    fan_out: FanOut,
) -> dict[str, float]:
    """The threshold is found by running the graph as the robot will."""
    with TemporaryDirectory(".partial", ".", layout.of(metadata.task).features.parent) as scratch:
        save_model(draft := Path(scratch) / destination.name, graph, metadata)
        outcome = judge_model(draft, validation, protocol, fan_out)
    threshold = min(outcome.threshold_at(default_fppi), 1)
    save_model(destination, graph, metadata.model_copy(update={"threshold": threshold}))
    return {
        "threshold": round(threshold, 4),
        "validation_recall": round(outcome.recall_at(protocol.fppi), 4),
    }

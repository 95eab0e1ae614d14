"""From a fitted classifier to the ONNX file."""

from pathlib import Path
from typing import TYPE_CHECKING

import onnx

from passerby.files import atomically
from passerby.model import METADATA_KEY, Metadata
from passerby.training.nodes import IR_VERSION, OPSET

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline


def classifier_graph(classifier: "Pipeline") -> onnx.ModelProto:
    """`features` in, `probabilities` out."""
    # Slow to import, and only depth needs them.
    from skl2onnx import to_onnx
    from skl2onnx.common.data_types import FloatTensorType
    from skl2onnx.helpers.onnx_helper import select_model_inputs_outputs

    graph: onnx.ModelProto = to_onnx(
        classifier,
        name="passerby",  # the default is random, and equal runs must give equal files
        initial_types=[("features", FloatTensorType([None, classifier.n_features_in_]))],
        options={"zipmap": False},
        target_opset={"": OPSET, "ai.onnx.ml": 1},
    )
    graph = select_model_inputs_outputs(graph, ["probabilities"])
    graph.opset_import.sort(key=lambda opset: opset.domain)  # skl2onnx lists them from a set
    return graph


def side_by_side(first: onnx.ModelProto, second: onnx.ModelProto) -> onnx.ModelProto:
    """One graph with two branches that share nothing."""
    both = onnx.compose.merge_graphs(first.graph, second.graph, io_map=[], name="passerby")
    versions = {opset.domain: opset for opset in (*second.opset_import, *first.opset_import)}
    opsets = [versions[domain] for domain in sorted(versions)]
    return onnx.helper.make_model(both, opset_imports=opsets, ir_version=IR_VERSION)


def save_model(path: Path, graph: onnx.ModelProto, metadata: Metadata) -> None:
    onnx.helper.set_model_props(graph, {METADATA_KEY: metadata.model_dump_json()})
    with atomically(path) as partial:
        partial.write_bytes(graph.SerializeToString(deterministic=True))

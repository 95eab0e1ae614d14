import json

import onnx

from passerby.model import BUNDLED, METADATA_KEY


def write_changed_model(task, changes, path):
    """The bundled one, with other metadata."""
    model = onnx.load(BUNDLED / f"{task}.onnx")
    (entry,) = (each for each in model.metadata_props if each.key == METADATA_KEY)
    entry.value = json.dumps(json.loads(entry.value) | changes)
    onnx.save(model, path)

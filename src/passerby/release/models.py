"""A release holds one model for each task."""

from collections.abc import Mapping

from passerby.model import BUNDLED
from passerby.training.layout import TASKS

Models = Mapping[str, bytes]  # by task
FILES = {task: f"{task}.onnx" for task in TASKS}


def bundled_models() -> dict[str, bytes]:
    return {task: (BUNDLED / name).read_bytes() for task, name in FILES.items()}

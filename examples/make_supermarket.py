"""Writes `examples/supermarket` again. Run it from the repository's root, after `make setup`."""

from pathlib import Path

from passerby.simulation.depth.recording import simulate_recording
from passerby.training.parameters import read_parameters

settings = read_parameters().simulate
# A split's name seeds it, so these frames are in no training, validation or test recording.
shop = settings.splits["test"].model_copy(update={"frames": 4, "far_share": 0.1})
settings = settings.model_copy(
    update={"splits": {"example": shop}, "empty_share": 0, "people_per_frame": (4, 5)}
)
simulate_recording(Path("examples/supermarket"), settings, "example", 3)

"""Writes `examples/offices` again. Run it from the repository's root, after `make setup`."""

from pathlib import Path

from passerby.recordings.maps import write_map
from passerby.recordings.painting import PAINTING, write_places
from passerby.simulation.chance import generator
from passerby.simulation.places.recording import random_plan

FOLDER = Path("examples/offices")

# A split's name seeds it, so this plan is in no training, validation or test split.
grid, places = random_plan(generator(1, "example", 0), "furnished", hallway=False)
write_map(FOLDER, grid)
write_places(FOLDER / PAINTING, places)

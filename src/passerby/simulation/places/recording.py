"""One generated building: its map, and the place of each cell."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.files import atomically
from passerby.recordings.maps import Map, write_map
from passerby.recordings.painting import PAINTING, write_places
from passerby.simulation.chance import Rng, generator, weighted
from passerby.simulation.places.flaws import as_a_laser_maps, warped
from passerby.simulation.places.furniture import add_structure, furnish
from passerby.simulation.places.layout import random_layout
from passerby.simulation.places.settings import PlanSimulationSettings, Style
from passerby.simulation.places.sheet import SOLID, Sheet
from passerby.simulation.places.walls import Builder

SIMULATED = "simulated.txt"  # tells a generated plan from a painted map
_CELLS_M = {0.05: 0.8, 0.04: 0.04, 0.03: 0.03, 0.075: 0.05, 0.1: 0.08}


def simulate_recording(
    destination: Path, settings: PlanSimulationSettings, split: str, index: int
) -> None:
    """Writes a building that depends on nothing but the settings, the split and the index."""
    rng, wanted = generator(settings.seed, f"places {split}", index), settings.splits[split]
    # Spaced evenly, so that even a small split has a hallway.
    hallway = index * wanted.hallway_share % 1 < wanted.hallway_share - 1e-9
    style = weighted(rng, wanted.styles)
    grid, places = random_plan(rng, style, hallway)
    with atomically(destination) as partial:
        partial.mkdir()
        write_map(partial, grid)
        write_places(partial / PAINTING, places)
        (partial / SIMULATED).write_text(f"{style}\n")


def random_plan(rng: Rng, style: Style, hallway: bool) -> tuple[Map, NDArray[np.uint8]]:
    spaces, cell_m = random_layout(rng, hallway), weighted(rng, _CELLS_M)
    sheet = Sheet(max(s.x1 for s in spaces), max(s.y1 for s in spaces), cell_m / 2)
    builder, density = Builder(rng, sheet), rng.uniform(0.3, 1.5)
    for space in builder.raise_walls(spaces):
        inside = space.shrunk(builder.wall_m / 2)
        add_structure(rng, sheet, inside)
        if style != "bare":
            furnish(rng, sheet, inside, density, cluttered=style == "laser_built")
    builder.clear_aisles()
    builder.cut_doorways()
    cells = warped(rng, sheet.image)
    if style == "laser_built":
        cells = as_a_laser_maps(rng, cells, cell_m)
    grid = Map((cells > 0) & (cells != SOLID), cells == SOLID, cell_m)
    return grid, cells * (cells < SOLID)

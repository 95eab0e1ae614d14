"""Furnished buildings."""

from passerby.simulation.building import Building, Piece
from passerby.simulation.chance import Rng
from passerby.simulation.settings import Place
from passerby.simulation.shapes import blob, box


def random_building(rng: Rng, place: Place, lowest_ceiling: float) -> Building:
    """A room with boxes and blobs."""
    building = Building(14, 10, 3, [box((7, 5, 1.5), (14, 10, 3))])
    for _ in range(30):
        size = rng.uniform(0.3, (1, 1.5, 2))
        piece = Piece(blob(rng, size * (0, 0, 0.5), size, roundness=rng.uniform(0.1, 1)))
        building.add(piece, rng.uniform(0, 14), rng.uniform(0, 10), rng.uniform(0, 360))
    return building

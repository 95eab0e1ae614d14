"""`passerby places`: the place of each free cell of a map."""

import json
import sys
from pathlib import Path

import numpy as np

from passerby.errors import PasserbyError
from passerby.pictures.maps import draw_places
from passerby.pictures.saving import check_picture_path, save_pictures
from passerby.places.labeller import PlaceLabeller
from passerby.places.survey import label_map
from passerby.recordings.maps import PLACES, Map, image_of, map_file, read_map
from passerby.recordings.painting import PAINTING, write_places


def run(
    input: Path,
    output: Path | None,
    picture: Path | None,
    at: tuple[float, float] | None,
    model: Path | None,
) -> None:
    source = map_file(input)
    grid = read_map(source)
    _check_destinations(source, output, picture)
    cell = at and _free_cell(source, grid, *at)
    for note in grid.notes:
        print(f"Note: {note}", file=sys.stderr)
    places = label_map(grid, PlaceLabeller(model=model))
    if output:
        write_places(output, places)
    if picture:
        save_pictures(picture, [draw_places(grid, places, source.name)])
    areas = {
        name: round(np.count_nonzero(places == index) * grid.resolution_m**2, 2)
        for index, name in enumerate(PLACES, 1)
    }
    print(json.dumps({"area_m2": areas} | ({"place": PLACES[places[cell] - 1]} if cell else {})))


def _check_destinations(source: Path, output: Path | None, picture: Path | None) -> None:
    if output and output.suffix.lower() != ".png":
        raise PasserbyError(f"{output}: the labels are a PNG. End the name in .png.")
    if output and picture and output.resolve() == picture.resolve():
        raise PasserbyError(f"{output}: is both --output and --picture. Give two names.")
    for path in filter(None, (output, picture)):
        check_picture_path(path)
        if not path.exists():
            continue
        if any(map(path.samefile, (source, image_of(source)))):
            raise PasserbyError(f"{path}: is the map itself. Give another name.")
        beside_a_map = path.parent.samefile(source.parent) or map_file(path.parent).exists()
        if path.name.lower() == PAINTING and beside_a_map:
            raise PasserbyError(
                f"{path}: may be a painting to train on. Give another name, or remove it first."
            )


def _free_cell(source: Path, grid: Map, x: float, y: float) -> tuple[int, int]:
    cell = grid.cell_at(x, y)
    if cell and grid.free[cell]:
        return cell
    cause = "off the map" if not cell else "occupied" if grid.occupied[cell] else "unknown space"
    raise PasserbyError(
        f"{source}: {x:g},{y:g} is {cause}. Give a free point, in metres in the map's frame."
    )

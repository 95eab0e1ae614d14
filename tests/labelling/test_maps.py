"""`import` of a map."""

import shutil

import numpy as np
import pytest
from PIL import Image

from passerby.recordings.maps import read_map
from passerby.recordings.painting import open_painted, read_places, write_places


@pytest.fixture
def floor(tmp_path):
    """Two rooms, in negative."""
    shades = np.pad(np.zeros((30, 60), np.uint8), 2, constant_values=255)
    shades[:22, 30:32] = 255
    Image.fromarray(shades).save(tmp_path / "floor.pgm")
    (tmp_path / "floor.yaml").write_text(
        "{image: floor.pgm, resolution: 0.1, origin: [-1, 2, 0.5], negate: 1,"
        " occupied_thresh: 0.65, free_thresh: 0.196}"
    )
    return tmp_path / "floor.yaml"


@pytest.fixture
def building(floor, passerby):
    assert "save it as" in passerby("import", floor, floor.with_name("building"))
    return floor.with_name("building")


def test_the_map_is_copied_and_each_free_cell_is_proposed_a_place(floor, building, passerby):
    original, copy = read_map(floor), read_map(building)
    assert np.array_equal(copy.shades(), original.shades())
    assert (copy.resolution_m, copy.origin) == (0.1, (-1, 2, 0.5))
    assert np.array_equal(read_places(building / "proposed.png") > 0, original.free)
    assert not (building / "places.png").exists()
    assert "is a map" in passerby("label", building, status=1)
    assert "Leave out --nobody" in passerby("import", floor, building, "--nobody", status=1)


def test_no_painting_is_overwritten(floor, building, passerby, contents):
    painted = np.full((34, 64), 4, np.uint8)
    write_places(building / "places.png", painted)
    assert "painted on" not in passerby("import", floor, building)
    assert np.array_equal(open_painted(building).places, painted)
    shutil.copy(building / "places.png", building / "proposed.png")
    before = contents(building)
    for source in (floor, building, building / "map.yaml"):
        assert "painted on, and is left so" in passerby("import", source, building)
    floor.write_text(floor.read_text().replace("0.1,", "0.05,"))
    assert "imported from floor.yaml" in passerby("import", floor, building, status=1)
    assert contents(building) == before


def test_a_buildings_painting_and_split_come_along(building, tmp_path, passerby, contents):
    shutil.copy(building / "proposed.png", building / "places.png")
    (building / "split.yaml").write_text("train: [0, 0, 30, 34]\ntest: [30, 0, 64, 34]\n")
    passerby("import", building / "map.yaml", tmp_path / "copy")
    assert contents(tmp_path / "copy") | {"import.json": 0} == contents(building) | {
        "import.json": 0
    }

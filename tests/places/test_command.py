import cmath
import json
import math

import numpy as np
import pytest
from offices import SPOTS, offices
from PIL import Image
from support import ROOT

from passerby.cli.main import main
from passerby.pictures.maps import draw_places
from passerby.recordings.maps import write_map
from passerby.recordings.painting import COLOURS, open_painted


@pytest.fixture
def places(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_map(tmp_path, offices(0.1))

    def run(*arguments, source="map.yaml"):
        status = main(["places", str(source), *arguments])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else err

    return run


def test_the_example(places):
    example = open_painted(ROOT / "examples" / "offices")
    places("--output", "out.png", "--picture", "drawn.png", source=example.path)
    with Image.open("out.png") as found, Image.open("drawn.png") as picture:
        assert found.mode == "P"
        assert np.mean((np.asarray(found) == example.places)[example.places > 0]) > 0.9
        shown = {colour for _, colour in picture.getcolors(10**6)}
    assert shown >= set(map(tuple, COLOURS.tolist()))


@pytest.mark.parametrize(
    ("cell_m", "place"), [(0.025, "room"), (0.05, "doorway"), (0.1, "corridor")]
)
def test_resolution_and_origin_are_honoured(places, tmp_path, cell_m, place):
    write_map(tmp_path, offices(cell_m, (-30, 4, 2.0)))
    at = complex(-30, 4) + complex(*SPOTS[place]) * cmath.rect(1, 2.0)
    answer = places("--at", f"{at.real},{at.imag}")
    assert answer["place"] == place
    assert answer["area_m2"]["corridor"] == pytest.approx(19 * 2, rel=0.1)
    assert answer["area_m2"]["room"] == pytest.approx(18.4 * 4.8, rel=0.1)


def test_the_picture_is_in_the_maps_frame():
    grid = offices(0.1, (0, 0, math.pi / 2))
    indices = np.zeros(grid.free.shape, np.uint8)
    indices[-20:, :20] = 4  # at the origin, which is now the lower right
    pixels = np.asarray(draw_places(grid, indices))
    rows, columns = np.nonzero((pixels[:-50] == COLOURS[4]).all(axis=2))
    assert pixels.shape[0] > pixels.shape[1]
    assert rows.min() > 0.8 * pixels.shape[0]
    assert columns.min() > 0.6 * pixels.shape[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--output", "map.png"), "the map itself"),
        (("--picture", "link.png"), "the map itself"),
        (("--output", "map.yaml"), "End the name in .png"),
        (("--output", "places.png"), "a painting"),
        (("--picture", "places.png"), "a painting"),
        (("--output", "a.png", "--picture", "a.png"), "two names"),
        (("--output", "a.png", "--at", "-1,2"), "off the map"),
        (("--at", "0.1,0.1"), "occupied"),
    ],
)
def test_a_mistake_changes_no_file(places, tmp_path, arguments, cause):
    (tmp_path / "places.png").write_text("an afternoon's work")
    (tmp_path / "link.png").symlink_to("map.png")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in places(*arguments)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_notes_go_to_standard_error(places, tmp_path, capsys):
    stated = tmp_path / "map.yaml"
    stated.write_text(stated.read_text().replace("map.png", "robot/map.png"))
    assert main(["places", "."]) == 0
    assert "robot/map.png is not there" in capsys.readouterr().err

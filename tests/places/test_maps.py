"""Maps and paintings, as people save them."""

import math
import tracemalloc

import numpy as np
import pytest
import yaml
from offices import offices
from PIL import Image

from passerby import PasserbyError
from passerby.recordings.maps import Map, read_map, write_map
from passerby.recordings.painting import COLOURS, open_painted, read_places, write_places

GREYS = np.uint8([[0, 89, 90, 205, 206, 254]])
STATED = {"resolution": 0.05, "origin": [0, 0, 0], "negate": 0}
STATED |= {"occupied_thresh": 0.65, "free_thresh": 0.196}
PLACES = np.arange(5, dtype=np.uint8).repeat(60)[:, None].repeat(4, axis=1)


@pytest.fixture
def read(tmp_path):
    def run(picture, name="map.png", **changes):
        picture.save(tmp_path / name)
        (tmp_path / "map.yaml").write_text(yaml.safe_dump({"image": name} | STATED | changes))
        return read_map(tmp_path / "map.yaml")

    return run


def drawn(grid):
    return "".join(np.where(grid.free, ".", np.where(grid.occupied, "#", "?"))[0])


@pytest.mark.parametrize(
    ("mode", "name"), [("L", "m.pgm"), ("P", "m.png"), ("RGB", "é m.png"), ("RGB", "m.bmp")]
)
def test_the_thresholds_part_the_greys_in_any_format(read, mode, name):
    grid = read(Image.fromarray(GREYS).convert(mode), name)
    assert (drawn(grid), grid.notes) == ("##??..", ())


@pytest.mark.parametrize("name", ["m.png", "m.pgm"])
def test_sixteen_bits(read, name):
    assert drawn(read(Image.fromarray(GREYS * np.uint16(257)), name)) == "##??.."


@pytest.mark.parametrize(
    ("changes", "cells"),
    [
        ({"negate": 1}, ".??###"),
        ({"negate": True}, ".??###"),
        ({"free_thresh": 0.1, "occupied_thresh": 0.9}, "#????."),
        ({"free_thresh": 0.25}, "##?..."),
        ({"mode": "Raw"}, ".##???"),
    ],
)
def test_the_yaml_is_honoured(read, changes, cells):
    assert drawn(read(Image.fromarray(GREYS), **changes)) == cells


def test_alpha_counts_as_map_server_counts_it(read):
    image = Image.fromarray(GREYS).convert("RGBA")
    grid = read(image)
    assert drawn(grid) == "#??..."
    assert "alpha" in grid.notes[0]
    image.putpixel((5, 0), (254, 254, 254, 200))
    assert drawn(read(image, mode="scale")) == "##??.?"


def test_an_image_named_by_its_place_on_the_robot_is_found(read, tmp_path):
    grid = read(Image.fromarray(GREYS), image=str(tmp_path / "robot" / "map.png"))
    assert drawn(grid) == "##??.."
    assert "in its place" in grid.notes[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"resolution": 0}, "resolution"),
        ({"origin": [0, math.nan, 0]}, "origin"),
        ({"free_thresh": 0.9}, "swap"),
        ({"free_thresh": 0}, "no cell is free"),
        ({"image": "gone.pgm"}, "gone.pgm: No such file"),
        ({"image": "map.yaml"}, "not a whole"),
    ],
)
def test_a_mistake_is_named(read, changes, cause):
    with pytest.raises(PasserbyError, match=cause):
        read(Image.fromarray(GREYS), **changes)


@pytest.mark.parametrize(
    ("size", "cause"), [("10001 3", "a side"), ("90000 90000", "a side"), ("9 9", "not a whole")]
)
def test_the_header_alone_decides_the_size(read, tmp_path, size, cause):
    (tmp_path / "vast.pgm").write_text(f"P5\n# CREATOR: map_saver\n{size}\n255\n")
    with pytest.raises(PasserbyError, match=cause):
        read(Image.fromarray(GREYS), image="vast.pgm")


def test_a_map_takes_a_few_bytes_a_cell_to_read(read):
    image = Image.new("RGB", (100, 10_000), "white")
    tracemalloc.start()
    read(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * 100 * 10_000


def test_the_origin_is_the_lower_left_corner():
    cells = np.ones((4, 6), bool)
    grid = Map(cells, ~cells, 0.5, (10, 20, math.pi / 2))
    assert grid.cell_at(9.9, 20.1) == (3, 0)
    assert grid.cell_at(8.1, 22.9) == (0, 5)
    assert grid.cell_at(10.1, 20.1) is None


@pytest.mark.parametrize(
    "resave",
    [
        lambda image: image,
        lambda image: image.convert("RGBA"),
        lambda image: image.remap_palette([3, 1, 4, 0, 2]),
        lambda image: image.convert("RGB").point(lambda value: value + 15),
        lambda _: Image.fromarray(PLACES),
    ],
)
def test_a_painting_survives_a_paint_program(tmp_path, resave):
    write_places(tmp_path / "first.png", PLACES)
    resave(Image.open(tmp_path / "first.png")).save(tmp_path / "places.png")
    assert (read_places(tmp_path / "places.png") == PLACES).all()


def test_greys_are_unlabelled_and_other_colours_refused(tmp_path):
    pixels, path = np.uint8(COLOURS[PLACES]), tmp_path / "places.png"
    pixels[PLACES == 0] = 205
    Image.fromarray(pixels).save(path)
    assert (read_places(path) == PLACES).all()
    pixels[PLACES == 2] = 255, 0, 255
    Image.fromarray(pixels).save(path)
    with pytest.raises(PasserbyError, match="#f0e442 corridor"):
        read_places(path)


def test_the_split_parts_the_painted_free_cells(tmp_path):
    grid, split = offices(), tmp_path / "split.yaml"
    write_map(tmp_path, grid)
    write_places(tmp_path / "places.png", np.ones(grid.free.shape, np.uint8))
    painted = open_painted(tmp_path)
    assert (painted.part("train") == grid.free).all()
    split.write_text("train: [0, 0, 150, 160]\ntest: [150, 0, 400, 160]")
    assert (painted.part("train") + painted.part("test") == grid.free).all()
    assert not painted.part("train")[:, 150:].any()
    split.write_text("train: [0, 0, 160, 160]\ntest: [150, 0, 400, 160]")
    with pytest.raises(PasserbyError, match="share painted cells"):
        painted.part("test")


def test_a_painting_of_another_size_is_refused(tmp_path):
    write_map(tmp_path, offices())
    write_places(tmp_path / "places.png", PLACES)
    with pytest.raises(PasserbyError, match="4×300, and the map is 400×160"):
        open_painted(tmp_path)

"""Generated floor plans, and the examples that are drawn from them."""

import numpy as np
import pytest
from scipy import ndimage

from passerby.places.settings import PlaceSettings
from passerby.recordings.painting import open_painted, write_places
from passerby.simulation.places.layout import random_layout
from passerby.simulation.places.recording import SIMULATED, random_plan, simulate_recording
from passerby.simulation.places.settings import PlanSimulationSettings
from passerby.training.places.parameters import PlaceFeaturizeSettings
from passerby.training.places.samples import featurize
from passerby.training.places.scanners import with_flaws

SPLIT = {"recordings": 2, "styles": {"laser_built": 1}, "hallway_share": 0.5}
PLANS = PlanSimulationSettings(seed=3, splits={"train": SPLIT, "test": SPLIT})
RUN = PlaceSettings(max_range_m=30, profiles=True)
DRAW = PlaceFeaturizeSettings(
    simulated_cells=600, own_cells=900, corridor_weight=1, doorway_weight=5, flawed_share=0.3
)


@pytest.fixture
def building(tmp_path):
    simulate_recording(tmp_path / "building", PLANS, "train", 0)
    return tmp_path / "building"


def test_spaces_tile_the_footprint():
    for seed in range(300):
        spaces = random_layout(np.random.default_rng(seed), hallway=seed % 4 == 0)
        sizes = np.array([space.size for space in spaces])
        footprint = max(space.x1 for space in spaces) * max(space.y1 for space in spaces)
        assert sizes.prod(axis=1).sum() == pytest.approx(footprint)
        assert sizes.min() > 0.9


@pytest.mark.parametrize("style", ["bare", "furnished", "laser_built"])
def test_a_plan_is_a_building_that_a_robot_can_get_round(style):
    grid, places = random_plan(np.random.default_rng(1), style, hallway=True)
    assert {1, 3, 4} <= set(np.unique(places))
    assert not places[~grid.free].any()
    parts, _ = ndimage.label(grid.free)
    assert np.bincount(parts[grid.free]).max() > 0.8 * grid.free.sum()


def test_a_plan_depends_on_its_split_and_index_alone(building, tmp_path):
    same = []
    for split, index in (("train", 0), ("train", 1), ("test", 0)):
        simulate_recording(tmp_path / "again", PLANS, split, index)
        same.append(len({(f / "map.png").read_bytes() for f in tmp_path.iterdir()}) == 1)
    assert same == [True, False, False]


def test_examples_repeat_and_favour_doorways(building):
    first, second = (featurize(building, RUN, DRAW) for _ in range(2))
    assert (first.features == second.features).all()
    assert len(first) == 600
    places = open_painted(building).places
    assert np.mean(first.classes == 2) > 2.5 * np.mean(places[places > 0] == 3)


def test_a_users_map_gives_more_and_none_from_its_test_box(building):
    (building / SIMULATED).unlink()
    places = np.ones_like(open_painted(building).places)
    half = places.shape[1] // 2
    places[:, half:] = 2
    write_places(building / "places.png", places)
    (building / "split.yaml").write_text(f"train: [0,0,{half},9999]\ntest: [{half},0,9999,9999]")
    assert featurize(building, RUN, DRAW).classes.tolist() == [0] * 900


def test_flawed_scans_have_no_gaps_even_with_every_wall_out_of_reach():
    ranges = with_flaws(np.full((300, 360), 20, np.float32), np.random.default_rng(0))
    assert ((ranges > 0) & (ranges < 22)).all()
    assert 0.2 < np.mean(ranges.min(axis=1) < 6) < 0.8  # those with legs in view

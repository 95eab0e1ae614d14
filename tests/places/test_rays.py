import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from offices import offices
from scipy import ndimage

from passerby.places.kernels.rays import cast, measure_clearance
from passerby.places.survey import MapScanner, label_map, scan_map
from passerby.recordings.maps import Map

GRIDS = arrays(bool, st.tuples(st.integers(1, 30), st.integers(1, 30)), fill=st.just(True))


def nearest_square(free, row, column):
    """Each beam against every blocked square, by the slab method."""
    rows, columns = np.nonzero(np.pad(~free, 1, constant_values=True))
    centres = np.stack([columns - 1 - column, row + 1 - rows])[:, None]
    angles = np.radians(np.arange(360) + 0.5)
    heading = np.stack([np.cos(angles), np.sin(angles)])[..., None]
    enter, leave = np.sort([(centres - 0.5) / heading, (centres + 0.5) / heading], axis=0)
    enter, leave = enter.max(axis=0), leave.min(axis=0)
    return np.where((enter < leave) & (leave > 0), enter, np.inf).min(axis=1).clip(0)


@pytest.mark.bounds
@given(GRIDS, st.floats(0.1, 3), st.data())
def test_a_ray_stops_at_the_first_blocked_square(free, reach_m, data):
    cell = [data.draw(st.integers(0, side - 1)) for side in free.shape]
    (ranges,) = MapScanner(Map(free, ~free, 0.1), reach_m)(np.array([cell]))
    assert ranges == pytest.approx(np.minimum(0.1 * nearest_square(free, *cell), reach_m), abs=1e-5)


@pytest.mark.bounds
@given(GRIDS)
def test_clearance_is_the_chessboard_distance(free):
    clearance = np.pad(free, 1) * np.uint8(255)
    measure_clearance(clearance)
    assert (clearance == ndimage.distance_transform_cdt(np.pad(free, 1))).all()


def test_clearance_does_not_wrap_in_a_vast_space():
    free = np.ones((701, 701), bool)
    (ranges,) = MapScanner(Map(free, ~free, 0.05), 100)(np.array([[350, 350]]))
    assert ranges == pytest.approx(0.05 * nearest_square(free, 350, 350), abs=1e-4)


@given(
    arrays(np.uint8, st.tuples(st.integers(0, 9), st.integers(0, 9))),
    arrays(np.intc, st.tuples(st.integers(0, 2), st.integers(1, 3)), elements=st.integers(-1, 9)),
    st.floats() | st.floats(1, 50),
    st.sampled_from([0, 7, 8, 16]),
)
def test_the_kernel_answers_or_refuses_whatever_it_is_given(grid, cells, reach, beams):
    out = np.full((len(cells), beams), np.nan, np.float32)
    fits = cells.shape[1] == 2 and beams % 8 == 0 and 0 < reach < 1e6
    if fits and ((cells >= 0) & (cells < grid.shape)).all():
        cast(grid, cells, reach, out)
        assert ((out >= 0) & (out <= np.float32(reach))).all()
    else:
        with pytest.raises(ValueError, match=r"cell"):
            cast(grid, cells, reach, out)


@pytest.mark.bounds
@given(GRIDS, st.sampled_from([0.005, 0.02, 0.05, 0.1, 0.5]))
def test_exactly_the_free_cells_get_a_place(labeller, free, cell_m):
    assert ((label_map(Map(free, ~free, cell_m), labeller) > 0) == free).all()


def test_the_lattice_gives_what_a_scan_in_every_cell_would(labeller):
    grid = offices()
    cells = np.argwhere(grid.free)[::7]
    every = labeller.chances(MapScanner(grid, labeller.settings.max_range_m)(cells)).argmax(axis=1)
    assert np.mean(scan_map(grid, labeller)[*cells.T] == every + 1) > 0.995


def test_the_vote_leaves_few_specks_and_every_doorway(labeller):
    grid = offices()
    places = label_map(grid, labeller)
    assert ndimage.label(places == 3)[1] == 4
    assert ndimage.label(places == 2)[1] <= 2

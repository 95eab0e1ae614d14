import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist
from support import PARAMETERS, changed, example

from passerby.depth.candidates import CandidateFinder, Candidates
from passerby.depth.kernels.clusters import QuickShift, gaussian_weights
from passerby.depth.view import Viewer

SETTINGS = PARAMETERS.chosen.depth.candidates
WHOLE_COLUMNS = changed(SETTINGS, free_space_gap_m=2.25)


def plain_clusters(points, cells, settings):
    """The paper's steps on dense grids. Maps each peak's cell to its points."""
    side = settings.grid_side

    def histogram(chosen):
        return np.bincount(cells[chosen], minlength=side * side).reshape(side, side)

    low = points[:, 2] < np.float32(settings.object_band_m)
    overhead = histogram(~low)
    crowded = ndimage.correlate(overhead, np.ones((3, 3), int)) >= settings.free_space_min_voxels
    kept = low & ~((overhead > 0) & crowded).ravel()[cells]
    weights = gaussian_weights(settings.smoothing_cells).astype(int)
    occupied = np.unique(cells[kept])
    density = ndimage.correlate(histogram(kept), weights, mode="constant").ravel()[occupied]

    gaps = cdist(*[np.transpose(divmod(occupied, side))] * 2)
    rank = density * len(occupied) - np.arange(len(occupied))
    gaps[(rank <= rank[:, None]) | (gaps > settings.link_radius_cells)] = np.inf
    parent = np.where(np.isfinite(gaps.min(axis=1)), gaps.argmin(axis=1), np.arange(len(gaps)))
    while not np.array_equal(parent, parent[parent]):
        parent = parent[parent]
    peak_of = occupied[parent[np.searchsorted(occupied, cells[kept])]]
    clusters = {peak: points[kept][peak_of == peak] for peak in np.unique(peak_of)}
    return {
        divmod(peak, side): sorted(cluster.tolist())
        for peak, cluster in clusters.items()
        if len(cluster) >= settings.min_voxels and cluster[:, 2].max() >= settings.min_top_m
    }


@pytest.mark.parametrize("frame", list(example()), ids=lambda frame: frame.number)
def test_clusters_are_those_of_plain_numpy(frame):
    finder = CandidateFinder(example().camera, WHOLE_COLUMNS)
    voxels = finder.voxelize(Viewer(example().camera)(frame.depth))
    found = finder.segment(voxels)
    cells = np.floor(found.peaks / SETTINGS.voxel_m + SETTINGS.grid_side / 2).astype(int)
    ours = {
        tuple(cell): sorted(points.tolist())
        for cell, points in zip(cells, found.clusters(), strict=True)
    }
    assert len(ours) > 3
    assert ours == plain_clusters(voxels.points, voxels.cells, WHOLE_COLUMNS)


def test_weights_are_a_gaussian():
    spike = np.pad([[1.0]], 5)
    expected = ndimage.gaussian_filter(spike, 1.8, mode="constant", radius=5)
    assert np.allclose(gaussian_weights(1.8) / 1024, expected / expected.max(), atol=1e-3)


def block(x, y, z):
    """Voxel centres that fill three ranges."""
    axes = [np.arange(low, high, SETTINGS.voxel_m) + 0.005 for low, high in (x, y, z)]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)


def segment(settings, *blocks):
    points = np.vstack(blocks).astype(np.float32)
    along, across = np.floor(points[:, :2].T / settings.voxel_m + settings.grid_side / 2)
    cells = (along * settings.grid_side + across).astype(np.int32)
    return Candidates(*QuickShift(settings)(points, cells))


def test_a_wall_is_removed_and_two_people_before_it_are_kept_apart():
    wall = block((3.3, 3.35), (-2, 2), (0.06, 2.24))
    people = [block((3, 3.15), (y - 0.18, y + 0.18), (0.06, 1.7)) for y in (-0.3, 0.3)]
    found = segment(SETTINGS, wall, *people)
    assert np.sort(found.peaks[:, 1]) == pytest.approx([-0.3, 0.3], abs=0.1)
    assert len(found.points) == sum(map(len, people))


def person(stature):
    """Legs and a trunk, with the head a little further back, as a camera sees them."""
    trunk = block((3, 3.1), (-0.21, 0.21), (0.06, stature - 0.26))
    return np.vstack([trunk, block((3.06, 3.16), (-0.09, 0.09), (stature - 0.24, stature))])


@pytest.mark.parametrize(
    "overhead",
    [
        pytest.param([block((2.94, 3.2), (-1, 1), (2, 2.24))], id="door frame"),
        pytest.param([block((3, 3.1), (-0.6, 0.6), (1.98, 2.24))], id="hanging sign"),
        pytest.param([block((1.5, 5), (-2, 2), (2.1, 2.15))], id="low ceiling"),
        pytest.param(
            [
                block((3.06, 3.16), (0.21, 0.26), (1.5, 2.2)),
                block((3.18, 3.3), (-1, 1), (0.06, 2.24)),
            ],
            id="reaching for the top shelf",
        ),
    ],
)
def test_what_is_overhead_does_not_delete_a_person(overhead):
    body = person(1.84)
    found = segment(SETTINGS, body, *overhead)
    cluster = found.clusters()[np.hypot(*(found.peaks - [3.05, 0]).T).argmin()]
    assert cdist(body, cluster).min(axis=1).max() < 1e-5

import numpy as np
import pytest
from support import PARAMETERS, changed, example

from passerby.alternatives.kernels.skyline import skyline_peaks
from passerby.depth.descriptor import make_descriptor
from passerby.depth.kernels.patches import CENTRE, NEAREST, STEP_M, PatchSampler

SETTINGS = PARAMETERS.detectors["paper"].depth.descriptor


def plain_cells(points, iron):
    corners = np.floor(points / iron.cell_m)
    for corner in np.unique(corners, axis=0):
        inside = points[(corners == corner).all(axis=1)].astype(float)
        if len(inside) >= iron.min_points:
            (least, middle, most), axes = np.linalg.eigh(np.cov(inside.T))
            if least <= iron.max_roundness * middle and middle > iron.min_breadth * most:
                yield inside.mean(axis=0), axes[:, 0]


def plain_iron(points, iron, layers):
    means, normals = np.reshape(list(plain_cells(points, iron)), (-1, 2, 3)).swapaxes(0, 1)
    sums, sizes = np.zeros((layers, 2, 3, 3)), np.zeros(layers)
    for mean, normal in zip(means, normals, strict=True):
        layer = int(mean[2] / points[:, 2].max() * layers)
        sizes[layer] += 1
        gaps = np.linalg.norm(means - mean, axis=1)
        near = (gaps > 0) & (gaps < iron.radius_m)
        lines = (means - mean)[near] / gaps[near, None]
        for which, directions in enumerate([normals[near], lines]):
            angles = np.degrees(np.arccos(np.abs(directions @ normal).clip(max=1)))
            spans = [(0, iron.radius_m**2), (0, 90)]
            counts = np.histogram2d(gaps[near] ** 2, angles, 3, spans)[0]
            sums[layer, which] += counts / counts.sum(axis=1, keepdims=True).clip(1) / 3
    return (sums.reshape(layers, 18) / sizes.clip(1)[:, None]).ravel()


def plain_peaks(points, separation, count):
    sight = points[:, :2].mean(axis=0, dtype=float)
    across = points[:, :2] @ [-sight[1], sight[0]] / np.hypot(*sight)
    rank = np.argsort(np.argsort(points[:, 2], kind="stable"))
    beside = np.abs(across - across[:, None]) < separation
    peaks = np.flatnonzero(~(beside & (rank > rank[:, None])).any(axis=1))
    peaks = sorted(peaks, key=lambda peak: -rank[peak])
    return points[(peaks + peaks[:1] * count)[:count]]


@pytest.mark.parametrize("layers", [1, 5])
def test_iron_is_numpys(view, candidates, layers):
    describe = make_descriptor(example().camera, changed(SETTINGS, kind="iron", layers=layers))
    expected = [plain_iron(points, SETTINGS.iron, layers) for points in candidates.clusters()]
    assert np.mean(np.any(expected, axis=1)) > 0.8
    assert np.allclose(describe(view, candidates) ** 2, expected, atol=1e-5)


def test_two_heads_are_two_peaks_and_the_taller_is_first():
    tops = [1.4, 1.6, 1.4, 1.3, 1.5, 1.8, 1.5]
    points = np.array([[4, 0.1 * k, top] for k, top in enumerate(tops)], np.float32)
    assert skyline_peaks(points, 0.15, 3)[:, 2] == pytest.approx([1.8, 1.6, 1.8])


def test_template_patches_hang_from_numpys_peaks(view, candidates):
    template, camera = SETTINGS.template, example().camera
    rows = make_descriptor(camera, changed(SETTINGS, kind="template"))(view, candidates)
    sample = PatchSampler(camera, template.rows, template.columns, template.cell_m)
    for row, points in zip(rows, candidates.clusters(), strict=True):
        anchors = plain_peaks(points, template.separation_m, template.tries)
        anchors[:, 2] += template.headroom_m
        codes = sample(view.depth, view.unit_m, view.rotation, view.height_m, anchors).ravel()
        metres = np.where(codes < NEAREST, np.inf, (codes.astype(float) - CENTRE) * STEP_M)
        assert np.allclose(row, metres.clip(-template.depth_m, template.depth_m), atol=1e-6)

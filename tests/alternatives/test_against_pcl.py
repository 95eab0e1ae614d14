import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import PARAMETERS

from passerby.alternatives.histograms import LayeredShot, LayeredVfh
from passerby.alternatives.kernels.shot import mean_shot
from passerby.depth.kernels.layers import assign_layers

pytestmark = pytest.mark.system
SETTINGS = PARAMETERS.detectors["paper"].depth.descriptor


@pytest.fixture(scope="module")
def pcl(tmp_path_factory):
    program = tmp_path_factory.mktemp("pcl") / "reference"
    headers = [f"-I{max(Path('/usr/include').glob('pcl-*'))}", "-I/usr/include/eigen3"]
    libraries = [f"-lpcl_{name}" for name in ("features", "search", "kdtree", "common")]
    source = Path(__file__).with_name("pcl_reference.cpp")
    subprocess.run(["g++", "-w", *headers, source, *libraries, "-o", program], check=True)

    def run(kind, number, points, normals):
        rows = np.hstack([points, normals]).tobytes()
        done = subprocess.run([program, kind, str(number)], input=rows, capture_output=True)
        done.check_returncode()
        return np.frombuffer(done.stdout, np.float32)

    return run


@pytest.fixture(params=[0, 1, 2, 5, 8])
def points(request, candidates):
    return sorted(candidates.clusters(), key=len, reverse=True)[request.param]


def test_shot_is_pcls_at_each_point_and_in_each_layer(pcl, view, points):
    shot, count = LayeredShot(SETTINGS), len(points)
    normals, layer_of = shot.normals(view, points), assign_layers(points, SETTINGS.layers)
    theirs = pcl("shot", SETTINGS.feature_radius_m, points, normals).reshape(count, 352)
    theirs = np.nan_to_num(theirs)
    ours = mean_shot(points, normals, shot.neighbours, np.arange(count, dtype=np.int32), count)
    # A neighbour on the edge between two bins may fall either way.
    assert np.mean(np.abs(ours - theirs).max(axis=1) < 1e-4) > 0.99
    layers = shot.histograms(view, points, layer_of)
    for layer in np.unique(layer_of):
        assert np.allclose(layers[layer], theirs[layer_of == layer].mean(axis=0), atol=2e-3)


def test_each_layers_vfh_is_pcls(pcl, view, points):
    vfh, layer_of = LayeredVfh(SETTINGS), assign_layers(points, SETTINGS.layers)
    normals, ours = vfh.normals(view, points), vfh.histograms(view, points, layer_of)
    compared = np.flatnonzero(np.bincount(layer_of) > 2)
    assert len(compared)
    for layer in compared:
        members = layer_of == layer
        theirs = pcl("vfh", view.height_m, points[members], normals[members]) / 100
        angles, distances, viewpoint = np.split(theirs, [135, 180])
        assert not distances.any()
        angles *= 1 - 1 / members.sum()  # PCL divides these by one point fewer
        assert np.allclose(ours[layer], np.hstack([angles, viewpoint]), atol=1e-4)

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, PARAMETERS, changed, example

from passerby.alternatives.kernels.iron import mean_iron
from passerby.alternatives.kernels.shot import mean_shot
from passerby.depth.candidates import Candidates
from passerby.depth.descriptor import make_descriptor
from passerby.depth.kernels.neighbours import Neighbours

SETTINGS = PARAMETERS.detectors["paper"].depth.descriptor
CAMERA = example().camera
WIDTHS = {"shot": 5 * 352, "vfh": 5 * 263, "iron": 5 * 18, "template": 3 * 14 * 14}


@pytest.mark.bounds
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", WIDTHS)
@given(
    seed=st.integers(0, 2**32 - 1),
    count=st.integers(0, 120),
    size=st.tuples(*[st.sampled_from([0, 1e-20, 0.4, 1e30])] * 3),
    odd=st.sampled_from([0, np.nan, np.inf, -np.inf]),
)
def test_any_points_give_a_row_of_numbers(view, kind, seed, count, size, odd):
    random = np.random.default_rng(seed)
    points = (random.random((count, 3)) * size).astype(np.float32)
    points[random.random(points.shape) < 0.02] = odd
    candidates = Candidates(points, np.array([[0, count]], np.int32), np.zeros((1, 2), np.float32))
    rows = make_descriptor(CAMERA, changed(SETTINGS, kind=kind))(view, candidates)
    assert rows.shape == (1, WIDTHS[kind])
    assert np.isfinite(rows).all()


@pytest.mark.bounds
@pytest.mark.parametrize("kernel", [mean_shot, mean_iron])
@pytest.mark.parametrize(
    ("normals", "paired", "layer"), [(3, 4, 0), (4, 3, 0), (4, 4, 2), (4, 4, -1)]
)
def test_arguments_that_do_not_belong_together_are_refused(kernel, normals, paired, layer):
    points, neighbours = np.ones((4, 3), np.float32), Neighbours(0.2)
    neighbours.find(points[:paired])
    with pytest.raises(ValueError, match=r"normal|other|layer|negative"):
        kernel(points, points[:normals], neighbours, np.full(4, layer, np.int32), 2)


def test_the_default_model_loads_no_alternative():
    command = [sys.executable, "-X", "importtime", "-c"]
    code = f"from passerby.cli.main import main; main(['detect', {str(EXAMPLE)!r}])"
    imported = subprocess.run([*command, code], capture_output=True, text=True, check=True).stderr
    assert "passerby.depth.descriptor" in imported
    assert "passerby.alternatives" not in imported

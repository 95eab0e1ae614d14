import shutil

import pytest
from support import ROOT, edit_yaml

from passerby.errors import PasserbyError
from passerby.settings import read_yaml
from passerby.training.parameters import Parameters


@pytest.mark.parametrize("edges", [[1, 0.5], [1, 1]])
@pytest.mark.parametrize(
    "key",
    [
        "evaluate.far_m",
        "evaluate.range_edges_m",
        "evaluate.occlusion_edges",
        "evaluate.height_edges_m",
        "laser.evaluate.range_edges_m",
    ],
)
def test_edges_must_rise(tmp_path, key, edges):
    path = shutil.copy(ROOT / "params.yaml", tmp_path / "params.yaml")
    edit_yaml(path, {key: edges})
    with pytest.raises(PasserbyError, match=f"yaml: {key}: must rise"):
        read_yaml(path, Parameters)

import shutil

import pytest
from support import PARAMETERS, ROOT, edit_yaml

from passerby import PasserbyError
from passerby.training.gates import judge
from passerby.training.parameters import read_parameters

AT_THE_LIMITS = {name.split("_", 1)[1]: limit for name, limit in PARAMETERS.gate}


def failed(figures):
    return [verdict.figure for verdict in judge(figures, PARAMETERS.gate) if not verdict.passed]


@pytest.mark.parametrize(("name", "limit"), list(PARAMETERS.gate))
def test_every_gate_can_fail(name, limit):
    side, figure = name.split("_", 1)
    assert failed(AT_THE_LIMITS) == []
    for value in (limit - 0.001 if side == "min" else limit + 0.001, None, float("nan")):
        assert failed(AT_THE_LIMITS | {figure: value}) == [figure]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("gate.min_recal", 0.5, "gate.min_recal is unknown"),
        ("gates", {}, "gates is unknown"),
        ("gate.min_recall", 80, "gate.min_recall is 80"),
        ("detectors.paper.depth.candidates.free_space_band_m", 9, "64 voxels"),
    ],
)
def test_a_wrong_parameter_is_named(tmp_path, monkeypatch, key, value, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "params.yaml", tmp_path)
    edit_yaml(tmp_path / "params.yaml", {key: value})
    with pytest.raises(PasserbyError, match=rf"params\.yaml.*{cause}"):
        read_parameters()

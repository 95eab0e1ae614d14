import shutil

import pytest
from support import PARAMETERS, ROOT, edit_yaml

from passerby import PasserbyError
from passerby.training.gates import judge
from passerby.training.layout import TASKS
from passerby.training.parameters import read_parameters

GATES = [(task, *gate) for task in TASKS for gate in PARAMETERS.of(task).gate]


@pytest.mark.parametrize(("task", "name", "limit"), GATES)
def test_every_gate_can_fail(task, name, limit):
    limits = PARAMETERS.of(task).gate
    at_the_limits = {name.split("_", 1)[1]: limit for name, limit in limits}

    def failed(figures):
        return [verdict.figure for verdict in judge(figures, limits) if not verdict.passed]

    side, figure = name.split("_", 1)
    assert failed(at_the_limits) == []
    for value in (limit - 0.001 if side == "min" else limit + 0.001, None, float("nan")):
        assert failed(at_the_limits | {figure: value}) == [figure]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("gate.min_recal", 0.5, "gate.min_recal is unknown"),
        ("laser.gate.min_recal", 0.5, "laser.gate.min_recal is unknown"),
        ("places.simulate.splits", {}, "places.simulate.splits must be train"),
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

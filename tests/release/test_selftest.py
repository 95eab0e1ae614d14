import onnx
import pytest
from release.models import write_changed_model

from passerby.cli.main import main
from passerby.model import BUNDLED


def test_the_bundled_model_passes(capsys):
    assert main(["selftest", "--budget-ms=inf"]) == 0
    (line,) = capsys.readouterr().out.splitlines()  # a deploy shows only the last
    assert "of the known frame's 4 people found" in line
    assert "person found, and 0 invented; the known corridor called a corridor" in line


def test_a_frame_over_the_budget_fails(capsys):
    assert main(["selftest", "--budget-ms=0.001"]) == 1
    assert "the budget is 0.001 ms" in capsys.readouterr().err


@pytest.mark.parametrize("factor", [0, -1])
def test_a_model_that_loads_but_has_wrong_weights_fails(factor, tmp_path, capsys):
    model = onnx.load(BUNDLED / "depth.onnx")
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) == 4:
            weights = onnx.numpy_helper.to_array(tensor) * factor
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights, tensor.name))
    onnx.save(model, tmp_path / "wrong.onnx")
    assert main(["selftest", f"--model={tmp_path / 'wrong.onnx'}", "--budget-ms=inf"]) == 1
    assert "The model or the libraries are broken" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("task", "changes", "sign"),
    [
        ("laser", {"threshold": 1}, "the known scan's person missed"),
        ("places", {"classes": ["doorway"] * 4}, "the known corridor called a doorway"),
    ],
)
def test_a_laser_or_place_model_with_wrong_answers_fails(task, changes, sign, tmp_path, capsys):
    write_changed_model(task, changes, tmp_path / "wrong.onnx")
    assert main(["selftest", f"--model={tmp_path / 'wrong.onnx'}", "--budget-ms=inf"]) == 1
    assert sign in capsys.readouterr().err

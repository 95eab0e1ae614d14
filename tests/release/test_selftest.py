import onnx
import pytest

from passerby.cli.main import main
from passerby.model import BUNDLED


def test_the_bundled_model_passes(capsys):
    assert main(["selftest", "--budget-ms=inf"]) == 0
    assert "of the known frame's 4 people found" in capsys.readouterr().out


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

"""A release of three models, of which a project may have trained any."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dvc.exceptions import ReproductionError
from PIL import Image
from promotion.projects import BLIND, GOOD, RECORDING, RETRAINED, commit, git, reproduce, train
from support import edit_yaml

from passerby.files import sha256
from passerby.model import BUNDLED
from passerby.promotion import history, workspace
from passerby.promotion.bootstrap import FALSE_POSITIVES, compare_places
from passerby.promotion.comparison import compare_models
from passerby.training.parameters import read_parameters

LOCK, PARAMETERS = Path("dvc.lock"), Path("params.yaml")


@pytest.fixture
def untrained(project):
    LOCK.unlink()
    Path("reports/verdicts.json").unlink()
    commit()


def test_one_sensor_is_enough_and_none_is_not(untrained, passerby, models):
    assert "nothing is trained here" in passerby("release", "1", status=1)
    train(RETRAINED, "laser")
    assert "No depth model is trained here" in passerby("release", "1")
    laser = sha256(models / f"laser-{RETRAINED}.onnx")
    assert sha256(Path("releases/1/laser.onnx")) == laser
    assert sha256(Path("releases/1/depth.onnx")) == sha256(BUNDLED / "depth.onnx")
    assert f"Gated-Model-SHA256: {laser} laser.onnx" in git("cat-file", "tag", "v1")
    card = Path("releases/1/model-card.md").read_text()
    assert "| `laser.onnx` | trained in this project |" in card
    assert "| `places.onnx` | passerby's own" in card
    assert RECORDING not in card
    assert laser in Path("releases/1/bom.cdx.json").read_text()

    edit_yaml(PARAMETERS, {"laser.train.seed": GOOD})
    commit()
    assert "stale for train-laser" in passerby("release", "2", status=1)
    LOCK.unlink()
    train(GOOD, "places")
    assert "would fall back to the bundled model" in passerby("release", "2", status=1)


@pytest.mark.parametrize(("task", "figure"), [("laser", "everyone"), ("places", "all cells")])
def test_the_bundled_model_of_the_last_release_is_the_one_to_beat(
    project, passerby, monkeypatch, tmp_path, task, figure
):
    passerby("release", "1")
    upgraded = shutil.copytree(BUNDLED, tmp_path / "bundled")
    monkeypatch.setattr(history, "BUNDLED", upgraded)
    train(BLIND, task)
    shutil.copy(f"models/{task}.onnx", upgraded)
    said = passerby("release", "2", status=1)
    assert f"{task}.onnx: worse than release 1 on the simulated test recordings" in said
    assert f"recall of {figure}" in said
    train(RETRAINED, task)
    assert f"The {task} model is no worse than release 1" in passerby("release", "2")


def test_a_model_that_never_passed_its_gates_is_not_passed_over(project, passerby):
    edit_yaml(PARAMETERS, {"laser.train.seed": GOOD, "laser.gate.max_p99_ms": 1})
    with pytest.raises(ReproductionError):
        reproduce("laser")
    commit()
    assert "models/laser.onnx is unchanged" in passerby("release", "1", status=1)
    said = passerby("diff", status=1)
    assert said.index("The depth model") < said.index("The laser model") < said.index("**failed**")


def test_bundle_takes_the_tasks_asked_for_or_none(untrained, passerby, models, monkeypatch):
    shipped = shutil.copytree(BUNDLED, Path("package/bundled"))
    Path("package/__init__.py").touch()
    edit_yaml(PARAMETERS, {"code": "package"})
    monkeypatch.setattr(workspace, "_require_running", lambda code: None)
    shutil.rmtree(RECORDING)
    Path(f"{RECORDING}.dvc").rename("data/recordings/.keep")
    train(RETRAINED, "laser")
    train(BLIND, "places")
    assert "is no task" in passerby("bundle", "sonar", status=1)
    assert "names no depth model" in passerby("bundle", "depth", status=1)
    assert "places.onnx: worse than the bundled model" in passerby("bundle", status=1)
    assert git("status", "--short") == ""
    assert "## The places model" in passerby("diff", "--plot", "det.png")
    assert Image.open("det.png").format == "PNG"
    Path("det.png").unlink()
    passerby("bundle", "laser")
    assert git("status", "--short") == "M package/bundled/laser.onnx"
    assert sha256(shipped / "laser.onnx") == sha256(models / f"laser-{RETRAINED}.onnx")


def test_a_region_shows_recall_and_no_false_positives(project, models):
    walk = shutil.copytree(models / "laser/walk", Path("data/laser/simulated/test/walk"))
    (walk / "labels.csv").unlink()
    (walk / "region.yaml").write_text("people_inside: [[0.5, 0], [3.5, 0], [3.5, 1], [0.5, 1]]")
    blind, good = ((models / f"laser-{seed}.onnx").read_bytes() for seed in (BLIND, GOOD))
    (result,) = compare_models("laser", blind, {"release 1": good}, read_parameters())
    assert any(change.worse for change in result.changes["simulated"])
    assert FALSE_POSITIVES not in [change.group for change in result.changes["simulated"]]


def places_said(random, lost_doorways=0.0):
    """One building, in which whole patches are right or wrong."""
    row, column = np.indices((60, 60)).reshape(2, -1)
    place = np.where((row + column) % 25, "room", "doorway")
    wrong = (random.random((12, 12)) < 0.1)[row // 5, column // 5]
    wrong |= (place == "doorway") & (random.random(len(row)) < lost_doorways)
    said = np.where(wrong, "corridor", place)
    return pd.DataFrame(
        {"recording": "a", "row": row, "column": column, "place": place, "said": said}
    )


def test_places_are_worse_if_one_class_is_and_seldom_by_chance():
    random = np.random.default_rng(0)

    def worse(**flaws):
        changes = compare_places(places_said(random), places_said(random, **flaws))
        return [change.group for change in changes if change.worse]

    assert sum(bool(worse()) for _ in range(40)) <= 2
    assert all("doorway cells" in worse(lost_doorways=0.5) for _ in range(10))

"""The real `dvc repro` of the laser and the places, with recordings of the user's own."""

import shutil

import pytest
from support import PARAMETERS, ROOT, changed

from passerby.model import Model
from passerby.recordings.maps import read_map
from passerby.simulation.laser.recording import simulate_recording
from passerby.simulation.places import recording as plans
from pipeline.conftest import Project, create

TASKS = ("laser", "places")
REPRO = "python -m passerby.pipelines repro"


def add_scans(folder, index):
    split = changed(PARAMETERS.laser.simulate.splits["test"], buildings=1)
    settings = changed(PARAMETERS.laser.simulate, splits={"own": split}, empty_share=0)
    simulate_recording(folder, settings, "own", index)


def add_halved_map(folder):
    settings = PARAMETERS.places.simulate
    plans.simulate_recording(folder, changed(settings, seed=99), "test", 1)
    (folder / plans.SIMULATED).unlink()
    rows, columns = read_map(folder).free.shape
    halves = f"train: [0, 0, {columns // 2}, {rows}]\ntest: [{columns // 2}, 0, {columns}, {rows}]"
    (folder / "split.yaml").write_text(halves)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, server):
    project = create(tmp_path_factory.mktemp("trained_2d"))
    own = project / "data/recordings"
    add_scans(own / "monday", 0)
    add_scans(own / "tuesday", 1)
    add_halved_map(own / "office")
    shutil.copytree(ROOT / "examples/supermarket", own / "camera")
    project.first_run = project.run(f"{REPRO} laser places")
    return project


@pytest.mark.parametrize("task", TASKS)
def test_the_run_ends_with_a_gated_model_and_a_report(trained, task):
    assert Model(trained / f"models/{task}.onnx", task).metadata.data_sha256
    assert sum(stage.endswith(f"@{task}") for stage in trained.first_run.stages) == 10
    assert trained.read(f"reports/{task}/training.json")["own_examples"] > 0
    gated = [each["figure"] for each in trained.read(f"reports/{task}/verdicts.json")["verdicts"]]
    assert any(figure.startswith("own_") for figure in gated)
    report = (trained / f"reports/{task}/report.html").read_text()
    assert "every gate passed" in report
    assert "Your recordings" in report


def test_each_task_takes_its_own_recordings_and_depth_does_not_run(trained):
    def held(task):
        counts = trained.read(f"reports/{task}/own_labels.json")
        return [counts[split]["recordings"] for split in ("train", "test")]

    assert held("laser") == [["monday"], ["tuesday"]]
    assert held("places") == [["office"], ["office"]]
    assert all("@" in stage for stage in trained.first_run.stages)


def test_a_failed_gate_keeps_the_last_good_model(trained, tmp_path):
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy"))
    project.set({"places.gate.min_own_accuracy": 1})
    failure = project.run(f"{REPRO} laser places", check=False)
    assert failure.stages == ["gate_2d@places"]
    assert "gate failed: own_accuracy is" in failure.output
    assert "models/places.onnx is unchanged" in failure.output
    model = "models/places.onnx"
    assert (project / model).read_bytes() == (trained / model).read_bytes()


def test_a_bad_label_stops_the_run(trained, tmp_path):
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy"))
    labels = "data/recordings/monday/labels.csv"
    rows = (project / labels).read_text().splitlines()
    project.rewrite(labels, "\n".join([*rows, "0,250,0,0"]))
    failure = project.run("dvc repro export_2d@laser", check=False)
    assert failure.stages == ["validate_own_scans@laser"]
    assert f"{labels}, row {len(rows) + 1}: rule 'range'" in failure.output
    assert "Traceback" not in failure.output

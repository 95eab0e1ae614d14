import os
import signal
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from PIL import Image
from support import EXAMPLE

from passerby.files import sha256

STUDY = "python -m passerby.pipelines study depth"
PLAN = {
    "measuring": {"evaluate.pictures": 0, "benchmark.frames": 2},
    "training": {"detector": "paper", "featurize.recording_share": 0.5},
    "experiments": {
        "iron": {
            "title": "IRON",
            "changes": {
                "detectors.paper.depth.descriptor.kind": "iron",
                "detectors.paper.classifier": "adaboost",
                "detectors.paper.classes": "two",
                "detectors.paper.adaboost.trees": 20,
                "detectors.paper.svm.c": [4],
            },
        },
        "default": {"title": "Default", "trains": False},
    },
}
# From within, since a test that watched for the moment could miss it.
KILL_WHILE_FEATURIZING = """
import os, signal, sys

def watch(event, arguments):
    if event == "open" and ".features.partial/" in str(arguments[0]):
        os.killpg(0, signal.SIGKILL)

sys.addaudithook(watch)
"""


def workspace(project):
    """Every file but the study's own, with its hash."""
    own = ("data/study/", "reports/study/", ".prefect/")
    files = {str(path.relative_to(project.folder)): path for path in project.folder.rglob("*")}
    return {
        name: sha256(path)
        for name, path in files.items()
        if path.is_file() and not name.startswith(own)
    }


@pytest.mark.system
def test_the_study_survives_a_kill_and_leaves_the_workspace_alone(project, tmp_path):
    (project / "study.yaml").write_text(yaml.safe_dump(PLAN, sort_keys=False))
    project.set({"gate.min_recall": 0.123})  # uncommitted work
    before = workspace(project)
    command = [sys.executable, *STUDY.split()[1:]]
    (tmp_path / "sitecustomize.py").write_text(KILL_WHILE_FEATURIZING)
    path = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    doomed = os.environ | {"PYTHONPATH": os.pathsep.join(path)}
    status = subprocess.call(command, cwd=project.folder, env=doomed, start_new_session=True)
    assert status == -signal.SIGKILL
    assert workspace(project) == before

    measuring = ["benchmark", "evaluate"]  # DVC may take them in either order
    stages = project.run(STUDY).stages
    assert stages[:2] == ["featurize", "train"]
    assert sorted(stages[2:4]) == sorted(stages[4:]) == measuring
    assert workspace(project) == before
    subset, whole = (project.read(f"{at}reports/coverage.json") for at in ("data/study/", ""))
    assert subset["people"] / whole["people"] == pytest.approx(0.5, abs=0.15)
    listed = project.run("dvc --cd data/study exp list --name-only").stdout
    assert sorted(listed.split()) == ["default", "iron"]

    results = project / "reports/study"
    table = pd.read_csv(results / "results.csv", index_col="experiment")
    recall = project.read("reports/accuracy.json")["recall"]
    assert table.miss_rate["default"] == pytest.approx(1 - recall)
    assert table.miss_rate["iron"] < 1
    for name in ("det.png", "time.png"):
        assert len(Image.open(results / name).getcolors(2**24)) > 2
    assert project.run(f"passerby detect {EXAMPLE} --model reports/study/iron/depth.onnx").stdout

    again = project.run(STUDY)
    assert again.stages == []
    assert (results / "results.md").read_text() in again.stdout
    experiments = PLAN["experiments"] | {
        "default": {"title": "Default", "trains": False, "changes": {"benchmark.frames": 3}}
    }
    (project / "study.yaml").write_text(yaml.safe_dump(PLAN | {"experiments": experiments}))
    assert sorted(project.run(STUDY).stages) == measuring

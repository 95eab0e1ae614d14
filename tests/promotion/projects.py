"""A real git and DVC project, whose stages only copy: `train.seed` chooses a ready-made model."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import onnx
import yaml
from containers import run
from dvc.repo import Repo
from support import EXAMPLE, ROOT, edit_yaml

from passerby.model import BUNDLED, METADATA_KEY

GOOD, RETRAINED, BLIND = 1, 2, 3
RECORDING = "data/recordings/hall"

_GATE = """
passed=$([ "$1" = 1 ] && echo false || echo true)
printf '{"model_sha256": "%s", "ms": %s, "verdicts": [{"figure": "recall", "value": 0.9,
  "bound": "at least", "limit": %s, "passed": %s}]}' \\
  "$(sha256sum data/ungated/depth.onnx | cut -c -64)" "$(cat reports/timing.json)" "$1" $passed \\
  > reports/verdicts.json
$passed
"""


def git(*arguments):
    return run("git", "-c", "user.name=Ann", "-c", "user.email=ann@example.org", *arguments)


def commit():
    git("add", "--all")
    git("commit", "--allow-empty", "--message=Change")


def dvc(command, *arguments, **options):
    with Repo() as repository:
        return getattr(repository, command)(*arguments, **options)


def train(seed):
    edit_yaml(Path("params.yaml"), {"train.seed": seed})
    dvc("reproduce")
    commit()


def write_models(folder):
    shutil.copy(BUNDLED / "depth.onnx", folder / f"{GOOD}.onnx")
    for seed, changes in ((RETRAINED, {"data_sha256": "0" * 64}), (BLIND, {"threshold": 1})):
        model = onnx.load(BUNDLED / "depth.onnx")
        (entry,) = (each for each in model.metadata_props if each.key == METADATA_KEY)
        entry.value = json.dumps(json.loads(entry.value) | changes)
        onnx.save(model, folder / f"{seed}.onnx")


def _stages(models):
    ungated, test = "data/ungated/depth.onnx", "data/simulated/test"
    return {
        "simulate": {
            "cmd": f"mkdir -p {test} && cp -r '{EXAMPLE}' {test}",
            "outs": ["data/simulated"],
        },
        "train": {
            "cmd": f"mkdir -p data/ungated && cp '{models}'/${{train.seed}}.onnx {ungated}",
            "deps": ["data/recordings"],
            "outs": [ungated],
        },
        "benchmark": {
            "cmd": "date +1%N > reports/timing.json",
            "deps": [ungated],
            "outs": ["reports/timing.json"],
        },
        "gate": {
            "cmd": "sh gate.sh ${gate.min_recall}",
            "deps": [ungated, "reports/timing.json", "gate.sh"],
            "outs": ["reports/verdicts.json"],
        },
        "export": {
            "cmd": f"mkdir -p models && cp {ungated} models",
            "deps": [ungated, "reports/verdicts.json"],
            "outs": [{"models/depth.onnx": {"persist": True}}],
        },
    }


def make_project(folder, models):
    with chdir(folder):
        git("init")
        Repo.init().close()
        shutil.copy(ROOT / ".gitignore", ".")
        shutil.copy(ROOT / "params.yaml", ".")
        edit_yaml(Path("params.yaml"), {"code": str(BUNDLED.parent)})
        Path("gate.sh").write_text(_GATE)
        Path("dvc.yaml").write_text(yaml.safe_dump({"stages": _stages(models)}))
        Path("reports").mkdir()
        Path("reports/own_labels.json").write_text('{"test": {"recordings": ["hall"]}}')
        Path("reports/accuracy.json").write_text('{"recall": 0.9, "far_recall": null}')
        Path("reports/det.csv").write_text("fppi,miss_rate\n0.01,0.3\n1,0.1\n")
        shutil.copytree(EXAMPLE, RECORDING)
        dvc("add", RECORDING)
        train(GOOD)

"""A real git and DVC project, whose stages only copy: `train.seed` chooses a ready-made model."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import yaml
from containers import run
from dvc.repo import Repo
from release.models import write_changed_model
from support import EXAMPLE, ROOT, edit_yaml

from passerby.model import BUNDLED
from passerby.recordings.maps import PLACES, Map, write_map
from passerby.recordings.painting import write_places
from passerby.recordings.scans import write_scans
from passerby.release.drawn import room_with_a_person
from passerby.training import layout
from passerby.training.layout import TASKS

GOOD, RETRAINED, BLIND = 1, 2, 3
RECORDING = "data/recordings/hall"

_GATE = """
passed=$([ "$1" = 1 ] && echo false || echo true)
printf '{"model_sha256": "%s", "ms": %s, "verdicts": [{"figure": "recall", "value": 0.9,
  "bound": "at least", "limit": %s, "passed": %s}]}' \\
  "$(sha256sum "$2" | cut -c -64)" "$(cat "$3")" "$1" $passed > "$4"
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


def reproduce(task="depth"):
    dvc("reproduce", f"export-{task}")


def train(seed, task="depth"):
    edit_yaml(Path("params.yaml"), {f"{_section(task)}train.seed": seed})
    reproduce(task)
    commit()


def _section(task):
    return "" if task == "depth" else f"{task}."


def write_models(folder):
    for task in TASKS:
        shutil.copy(BUNDLED / f"{task}.onnx", folder / f"{task}-{GOOD}.onnx")
        write_changed_model(task, {"data_sha256": "0" * 64}, folder / f"{task}-{RETRAINED}.onnx")
        blind = {"classes": PLACES[::-1]} if task == "places" else {"threshold": 1}
        write_changed_model(task, blind, folder / f"{task}-{BLIND}.onnx")


def _write_simulated(folder):
    """For each task, one recording to test on."""
    shutil.copytree(EXAMPLE, folder / "depth" / EXAMPLE.name)
    walk, building = folder / "laser/walk", folder / "places/building"
    spots = [complex(1 + step / 20, 0.5) for step in range(40)]
    write_scans(walk / "scans.mcap", map(room_with_a_person, spots))
    rows = (f"{frame},{spot.real},{spot.imag}\n" for frame, spot in enumerate(spots))
    (walk / "labels.csv").write_text("frame,x,y\n" + "".join(rows))
    building.mkdir(parents=True)
    free = np.pad(np.ones((20, 200), bool), 2)
    write_map(building, Map(free, ~free, 0.1))
    write_places(building / "places.png", free * np.uint8(PLACES.index("corridor") + 1))


def _stages(task, models):
    files, section = layout.of(task), _section(task)
    ungated, timing, verdicts = map(str, (files.ungated_model, files.timing, files.verdicts))
    test, chosen = files.simulated / "test", f"'{models}'/{task}-${{{section}train.seed}}.onnx"
    limit = "min_recall" if task == "depth" else "max_p99_ms"
    stages = {
        "simulate": {
            "cmd": f"mkdir -p {test} && cp -r '{models}'/{task}/* {test}",
            "outs": [str(files.simulated)],
        },
        "train": {
            "cmd": f"mkdir -p {files.ungated_model.parent} && cp {chosen} {ungated}",
            "deps": ["data/recordings", str(files.simulated)],
            "outs": [ungated],
        },
        "benchmark": {"cmd": f"date +1%N > {timing}", "deps": [ungated], "outs": [timing]},
        "gate": {
            "cmd": f"sh gate.sh ${{{section}gate.{limit}}} {ungated} {timing} {verdicts}",
            "deps": [ungated, timing, "gate.sh"],
            "outs": [verdicts],
        },
        "export": {
            "cmd": f"mkdir -p models && cp {ungated} {files.model}",
            "deps": [ungated, verdicts],
            "outs": [{str(files.model): {"persist": True}}],
        },
    }
    return {f"{name}-{task}": stage for name, stage in stages.items()}


def _drop_other_methods(path):
    """DVC parses the file for every command, and slowly, so what is not chosen is dropped."""
    content = yaml.safe_load(path.read_text())
    for section, key in ((content, "detector"), *((content[t], "method") for t in TASKS[1:])):
        section[f"{key}s"] = {section[key]: section[f"{key}s"][section[key]]}
    path.write_text(yaml.safe_dump(content))


def make_project(folder, models):
    """It has the stages of every task, and has run only depth's."""
    _write_simulated(models)
    with chdir(folder):
        git("init")
        Repo.init().close()
        shutil.copy(ROOT / ".gitignore", ".")
        shutil.copy(ROOT / "params.yaml", ".")
        limits = {"laser.gate.max_p99_ms": 2, "places.gate.max_p99_ms": 2}
        edit_yaml(Path("params.yaml"), {"code": str(BUNDLED.parent), **limits})
        _drop_other_methods(Path("params.yaml"))
        Path("gate.sh").write_text(_GATE)
        stages = {name: stage for task in TASKS for name, stage in _stages(task, models).items()}
        Path("dvc.yaml").write_text(yaml.safe_dump({"stages": stages}))
        for task in TASKS:
            files, own = layout.of(task), ["hall"] if task == "depth" else []
            files.accuracy.parent.mkdir(parents=True, exist_ok=True)
            files.own_label_counts.write_text(json.dumps({"test": {"recordings": own}}))
            files.accuracy.write_text('{"recall": 0.9, "far_recall": null}')
            if task != "places":
                files.det_curve.write_text("fppi,miss_rate\n0.01,0.3\n1,0.1\n")
        shutil.copytree(EXAMPLE, RECORDING)
        dvc("add", RECORDING)
        train(GOOD)

"""Where a training project keeps things, relative to its own folder. `dvc.yaml` agrees."""

import json
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import is_there

SPLITS = ("train", "validation", "test")
OWN_SPLIT_NAMES = ("train", "test")

PARAMETERS = Path("params.yaml")
OWN_RECORDINGS = Path("data/recordings")  # of every task
STAGE_TIMES = Path(".prefect/times")  # no output of DVC's, since they differ from run to run

# The file by which each task knows a recording for its own.
MARKS = {"depth": "camera.yaml", "laser": "scans.mcap", "places": "map.yaml"}
TASKS = tuple(MARKS)


class Layout:
    """One task's files."""

    def __init__(self, task: str, subfolder: str) -> None:
        data, reports = Path("data", subfolder), Path("reports", subfolder)
        self.task = task
        self.last_stage = "export" if task == "depth" else f"export_2d@{task}"
        self.simulated = data / "simulated"
        self.features = data / "features"
        self.own_splits = data / "splits.csv"  # places have none
        self.own_features = data / "own_features"
        self.ungated_model = data / "ungated" / f"{task}.onnx"
        self.model = Path("models", f"{task}.onnx")

        self.label_counts = reports / "labels.json"
        self.own_label_counts = reports / "own_labels.json"
        self.coverage = reports / "coverage.json"
        self.training = reports / "training.json"
        self.accuracy = reports / "accuracy.json"
        self.det_curve = reports / "det.csv"  # places have none
        self.plot = reports / "recalls.csv" if task == "places" else self.det_curve
        self.evaluation = reports / "evaluation"
        self.timing = reports / "timing.json"
        self.step_times = reports / "steps.json"
        self.verdicts = reports / "verdicts.json"
        self.report = reports / "report.html"

    def recordings(self, *splits: str) -> list[Path]:
        """A simulated recording's split is the name of the folder that holds it."""
        found = []
        for split in splits or SPLITS:
            folder = self.simulated / split
            if not (paths := sorted(path for path in folder.glob("[!.]*") if path.is_dir())):
                raise PasserbyError(f"{folder}: no recordings. Run `dvc repro`.")
            found += paths
        return found

    def own_recordings(self, split: str) -> list[Path]:
        """The user's labelled recordings in `train` or `test`, as they were last checked."""
        names = json.loads(self.own_label_counts.read_bytes()).get(split, {}).get("recordings", [])
        return [OWN_RECORDINGS / name for name in names]


DEPTH, LASER, PLACES = Layout("depth", ""), Layout("laser", "laser"), Layout("places", "places")


def of(task: str) -> Layout:
    return {each.task: each for each in (DEPTH, LASER, PLACES)}[task]


def task_of(folder: Path) -> str | None:
    """None if the folder is no recording."""
    return next((task for task, mark in MARKS.items() if is_there(folder / mark)), None)

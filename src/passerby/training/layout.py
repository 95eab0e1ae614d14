"""Where a training project keeps things, relative to its own folder. `dvc.yaml` agrees."""

import json
from pathlib import Path

from passerby.errors import PasserbyError

SPLITS = ("train", "validation", "test")
OWN_SPLIT_NAMES = ("train", "test")

PARAMETERS = Path("params.yaml")
RECORDINGS = Path("data/simulated")
FEATURES = Path("data/features")
OWN_RECORDINGS = Path("data/recordings")
OWN_SPLITS = Path("data/splits.csv")
OWN_FEATURES = Path("data/own_features")
UNGATED_MODEL = Path("data/ungated/depth.onnx")
MODEL = Path("models/depth.onnx")

LABEL_COUNTS = Path("reports/labels.json")
OWN_LABEL_COUNTS = Path("reports/own_labels.json")
COVERAGE = Path("reports/coverage.json")
TRAINING = Path("reports/training.json")
ACCURACY = Path("reports/accuracy.json")
DET_CURVE = Path("reports/det.csv")
EVALUATION = Path("reports/evaluation")
TIMING = Path("reports/timing.json")
STEP_TIMES = Path("reports/steps.json")
VERDICTS = Path("reports/verdicts.json")
REPORT = Path("reports/report.html")


def recordings(*splits: str) -> list[Path]:
    """A recording's split is the name of the folder that holds it."""
    found = []
    for split in splits or SPLITS:
        folders = sorted(path for path in (RECORDINGS / split).glob("[!.]*") if path.is_dir())
        if not folders:
            raise PasserbyError(f"{RECORDINGS / split}: no recordings. Run `dvc repro`.")
        found += folders
    return found


def own_recordings(split: str) -> list[Path]:
    """The user's labelled recordings in `train` or `test`, as they were last checked."""
    names = json.loads(OWN_LABEL_COUNTS.read_bytes()).get(split, {}).get("recordings", [])
    return [OWN_RECORDINGS / name for name in names]

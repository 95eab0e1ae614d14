"""What 300 labelled frames of an unknown building and sensor gain there, and cost elsewhere.

Give a scratch project from `passerby init`, to which this adds six days of recordings.
"""

import argparse
import os
import subprocess
from pathlib import Path

import pandas as pd
import workshop

from passerby.model import BUNDLED, Model
from passerby.training import layout
from passerby.training.matching import judge_model
from passerby.training.parameters import read_parameters

FRAMES = 50
TEST_DAYS = range(2, 7)
DAYS = {1: ("train", 6)} | dict.fromkeys(TEST_DAYS, ("test", 12))  # split, and recordings


def record(parameters):
    rows = ["recording,split"]
    for day, (split, count) in DAYS.items():
        for number in range(count):
            folder = layout.OWN_RECORDINGS / f"day{day}-{number}"
            if not folder.exists():
                workshop.record(folder, parameters.simulate, day, number, FRAMES)
            rows.append(f"{folder.name},{split}")
    layout.DEPTH.own_splits.write_text("\n".join(rows))


def figures(model, recordings, protocol):
    outcome = judge_model(model, recordings, protocol, lambda work, all_, _: list(map(work, all_)))
    threshold = Model(model, "depth").metadata.threshold
    return {
        "people": len(outcome.people),
        "missed": 1 - outcome.recall_at(protocol.fppi),
        "missed by default": (outcome.people.score < threshold).mean(),
        "default FPPI": outcome.fppi(threshold),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    os.chdir(parser.parse_args().project)
    parameters = read_parameters()
    record(parameters)
    subprocess.run(["dvc", "repro", "train"], check=True)
    tests = {f"day {day}": sorted(layout.OWN_RECORDINGS.glob(f"day{day}-*/")) for day in TEST_DAYS}
    tests["default"] = layout.DEPTH.recordings("test")
    models = {"bundled": BUNDLED / "depth.onnx", "retrained": layout.DEPTH.ungated_model}
    rows = {
        (test, name): figures(model, recordings, parameters.protocol)
        for test, recordings in tests.items()
        for name, model in models.items()
    }
    print(pd.DataFrame(rows).T.round(4))


if __name__ == "__main__":
    main()

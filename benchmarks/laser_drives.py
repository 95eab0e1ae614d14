"""What the scans before add to the laser's accuracy, on simulated drives."""

import argparse
from copy import copy

import pandas as pd

from passerby import LaserDetector
from passerby.model import load_model
from passerby.simulation.laser.sequence import simulate_sequence
from passerby.training.matching import MISSED, Outcome, match

RADIUS_M = 0.5


def with_history(model, history):
    changed, settings = copy(model), model.metadata.settings | {"history": history}
    changed.metadata = model.metadata.model_copy(update={"settings": settings})
    return changed


def judge(model, drives):
    scores, false = [], []
    for drive in drives:
        detect = LaserDetector(model=model, min_score=0)
        for scan, labels in drive:
            found, others = match(labels, detect(scan), RADIUS_M)
            counted = (index for index, label in enumerate(labels) if not label.ignored)
            scores += [found[index].score if index in found else MISSED for index in counted]
            false += [person.score for person in others]
    tables = (pd.DataFrame({"score": column}, dtype=float) for column in (scores, false))
    return Outcome(sum(map(len, drives)), *tables)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", help="choose settings on `tuning`")
    parser.add_argument("--drives", type=int, default=100)
    parser.add_argument("--model", help="by default the bundled one")
    parser.add_argument("--moving-log-odds", type=float, nargs="+", default=[], help="to try too")
    arguments = parser.parse_args()
    model = load_model("laser", arguments.model)
    drives = [simulate_sequence(arguments.split, index) for index in range(arguments.drives)]
    own, threshold = model.metadata.settings["history"], model.threshold()
    ways = {"each scan alone": None, "with history": own}
    ways |= {f"at {odds}": own | {"moving_log_odds": odds} for odds in arguments.moving_log_odds}
    for name, history in ways.items():
        outcome = judge(with_history(model, history), drives)
        print(
            f"{name}: average precision {outcome.average_precision():.3f}, "
            f"{(outcome.people.score >= threshold).mean():.1%} found, "
            f"{outcome.fppi(threshold):.3f} false a scan"
        )


if __name__ == "__main__":
    main()

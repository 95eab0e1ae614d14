"""The tracker's accuracy and time on the simulated test sequences, beside the detector alone."""

import argparse
import math
import time
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import motmetrics
import numpy as np

from passerby import Box, Detector, People, Person, Pose, Tracker
from passerby.recordings.labels import Label
from passerby.recordings.opening import open_recording
from passerby.simulation.depth.sequence import write_sequence
from passerby.tracking import WEAKEST_SCORE
from passerby.training.matching import match

SEQUENCES = 16
RADIUS_M = 0.5


@dataclass(frozen=True)
class Moment:
    people: People  # down to the weakest score
    threshold: float
    stamp: float | None
    odometry: Pose | None
    labels: list[Label]
    detector_s: float

    @property
    def detected(self):
        return [person for person in self.people if person.score >= self.threshold]


def detect(folder):
    recording = open_recording(folder)
    detector = Detector(recording.camera)
    threshold, detector.min_score = detector.min_score, WEAKEST_SCORE
    moments = []
    for frame, labels in recording.labelled():
        start = time.thread_time()
        people = detector(frame.depth)
        spent = time.thread_time() - start
        moments.append(Moment(people, threshold, frame.stamp, frame.odometry, labels, spent))
    return moments


def detect_simulated(folder, split, sequences):
    for index in range(sequences):
        path = folder / split / f"{index:02}"
        if not path.exists():
            write_sequence(path, split, index)
        yield detect(path)


def alone(moments):
    return [moment.detected for moment in moments]


def tracked(moments):
    """As `--track` does it."""
    tracker = Tracker(moments[0].threshold)
    return [tracker(moment.people, moment.stamp, moment.odometry) for moment in moments]


def tracked_plainly(moments):
    tracker = Tracker()
    return [tracker(moment.detected, moment.stamp, moment.odometry) for moment in moments]


def tracked_without_odometry(moments):
    tracker = Tracker(moments[0].threshold)
    return [tracker(moment.people, moment.stamp) for moment in moments]


class Spells:
    """Numbers each id anew whenever it has been away for longer than `gap_s`."""

    def __init__(self, gap_s):
        self._gap_s, self._last, self._numbers = gap_s, {}, count()

    def __call__(self, people, stamp):
        for person in people:
            number, then = self._last.get(person.id, (None, stamp))
            fresh = number is None or stamp - then > self._gap_s
            self._last[person.id] = next(self._numbers) if fresh else number, stamp
        return [self._last[person.id][0] for person in people]


def judge(sequences, way):
    """Whoever is 90% hidden or more counts neither way. Gives the totals, and each sequence's
    frames as a stamp with the labels and the reports that count."""
    total, counting = Counter(), []
    for moments in sequences:
        counting.append([])
        for moment, people in zip(moments, way(moments), strict=True):
            found, false = match(moment.labels, people, RADIUS_M)
            labels = [label for label in moment.labels if not label.ignored]
            hits = {i: person for i, person in found.items() if not moment.labels[i].ignored}
            total.update(people=len(labels), missed=len(labels) - len(hits), false=len(false))
            detected, _ = match(moment.labels, moment.detected, RADIUS_M)
            total["wrong postures"] += sum(
                hits[i].posture != moment.labels[i].posture for i in hits.keys() & detected.keys()
            )
            counting[-1].append((moment.stamp, labels, [*hits.values(), *false]))
    return total, counting


def idf1(counting, gap_s=math.inf):
    """An id must hold through every absence of up to `gap_s`."""
    accumulators = []
    for frames in counting:
        accumulators.append(motmetrics.MOTAccumulator(auto_id=True))
        true_ids, said_ids = Spells(gap_s), Spells(gap_s)
        for stamp, labels, tracks in frames:
            truth, said = (np.array([complex(p.x, p.y) for p in some]) for some in (labels, tracks))
            gaps = np.abs(truth[:, None] - said)
            gaps[gaps > RADIUS_M] = np.nan
            accumulators[-1].update(true_ids(labels, stamp), said_ids(tracks, stamp), gaps)
    host = motmetrics.metrics.create()
    return host.compute_many(accumulators, metrics=["idf1"], generate_overall=True).idf1["OVERALL"]


def crowd_ms(frames=300):
    """The median time for 30 people who walk past in rows."""
    tracker, times = Tracker(), []
    for frame in range(frames):
        spots = [(2 + k % 6, k // 6 + frame / 30) for k in range(30)]
        box = Box((0, 0, 0.85), (0.3, 0.5, 1.7), 0)
        people = [Person(x, y, 1.7, "standing", 0.9995, box) for x, y in spots]
        start = time.thread_time()
        tracker(people, frame / 30, Pose(0, 0, 0))
        times.append(time.thread_time() - start)
    return 1000 * np.median(times)


def report(sequences):
    frames = sum(map(len, sequences))
    for way in (alone, tracked, tracked_plainly, tracked_without_odometry):
        total, counting = judge(sequences, way)
        line = ", ".join(f"{total[name]} {name}" for name in ("missed", "false", "wrong postures"))
        if way is not alone:
            line += f", IDF1 {idf1(counting):.3f} ({idf1(counting, 2):.3f} over absences up to 2 s)"
        print(f"{way.__name__}: {line}")
    start = time.thread_time()
    for moments in sequences:
        tracked(moments)
    tracker_ms = 1000 * (time.thread_time() - start) / frames
    detector_ms = 1000 * np.mean([m.detector_s for moments in sequences for m in moments])
    print(f"{len(sequences)} sequences, {frames} frames, {total['people']} people")
    print(f"CPU ms a frame: detector {detector_ms:.2f}, tracker {tracker_ms:.2f}")
    print(f"CPU ms a frame with 30 people: tracker {crowd_ms():.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", help="any other name gives other scenes")
    parser.add_argument("--sequences", type=int, default=SEQUENCES)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the scenes between runs")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        report(list(detect_simulated(folder, arguments.split, arguments.sequences)))


if __name__ == "__main__":
    main()

"""The bundled model on other people's recordings, which it was never trained or calibrated on."""

import numpy as np
from support import PARAMETERS

from passerby import LaserDetector
from passerby.model import BUNDLED
from passerby.recordings.scans import ScanRecording
from passerby.sensors.laser import points_of
from passerby.training.matching import judge_model


def test_average_precision(real_data):
    precisions = [
        judge_model(
            BUNDLED / "laser.onnx",
            [path.parent],
            PARAMETERS.protocol,
            lambda function, items, _: list(map(function, items)),
        ).average_precision()
        for path in real_data.glob("laser/*/labels.csv")
    ]
    assert np.mean(precisions) >= 0.85


def recordings(real_data, with_people):
    every = (ScanRecording(path.parent) for path in real_data.glob("laser/*/region.yaml"))
    return [each for each in every if bool(each.region.people_inside) == with_people]


def test_the_default_threshold_invents_few_people(real_data):
    empty = recordings(real_data, with_people=False)
    assert np.mean([len(people) for each in empty for people in map(LaserDetector(), each)]) <= 0.2


def test_the_default_threshold_finds_the_legs_in_a_region(real_data):
    shares = []
    for recording in recordings(real_data, with_people=True):
        detect, hits = LaserDetector(), []
        for scan in recording:
            points, people = points_of(scan), detect(scan)
            if len(legs := points[recording.region.holds(points)]) >= 3:
                hits.append(any(np.abs(legs - complex(p.x, p.y)).min() <= 0.5 for p in people))
        shares.append(np.mean(hits))
    assert np.mean(shares) >= 0.9

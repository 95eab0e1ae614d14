"""The bundled model on other people's recordings, which it was never trained or calibrated on."""

import numpy as np
import pytest
from support import PARAMETERS

from passerby import LaserDetector
from passerby.model import BUNDLED
from passerby.recordings.scans import ScanRecording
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


@pytest.mark.xfail(strict=True, reason="a target that the model misses: see docs/laser.md")
def test_the_default_threshold_invents_few_people(real_data):
    detect = LaserDetector()
    recordings = [ScanRecording(path.parent) for path in real_data.glob("laser/*/region.yaml")]
    false = [len(detect(scan)) for each in recordings if each.region.people for scan in each]
    assert np.mean(false) <= 0.2

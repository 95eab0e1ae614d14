"""The bundled model on other people's recordings, which it was never trained or tuned on."""

import pytest
from support import PARAMETERS

from passerby.model import BUNDLED, Model
from passerby.training.matching import judge_model


@pytest.fixture(scope="module")
def outcome(real_data):
    recordings = sorted(path.parent for path in real_data.glob("depth/*/labels.csv"))
    return judge_model(
        BUNDLED / "depth.onnx",
        recordings,
        PARAMETERS.protocol,
        lambda function, items, _: list(map(function, items)),
    )


@pytest.fixture(scope="module")
def threshold():
    return Model(BUNDLED / "depth.onnx", "depth").metadata.threshold


def test_the_curve(outcome):
    assert outcome.recall_at(0.1) >= 0.95
    assert outcome.log_average_miss_rate() <= 0.06


def test_the_default_threshold_suits_unseen_cameras(outcome, threshold):
    assert (outcome.people.score >= threshold).mean() >= 0.9
    assert outcome.fppi(threshold) <= 0.1


def test_postures(outcome, threshold):
    clear = outcome.people.query(f"score >= {threshold} & occlusion <= 0.35 & posture != 'other'")
    assert (clear.said == clear.posture).mean() >= 0.97

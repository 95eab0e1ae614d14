import numpy as np
import onnxruntime
import pytest
from support import PARAMETERS, changed

from passerby.recordings.labels import Label
from passerby.training.classifier import fit_classifier
from passerby.training.graph import classifier_graph
from passerby.training.samples import UNCLEAR, Samples, assign_classes, nearest_people

SVM = changed(PARAMETERS.chosen.svm, random_negatives=150, hard_negatives=100)
SETTINGS = changed(PARAMETERS.chosen, svm=SVM)


def blobs(seed, count=1500):
    random = np.random.default_rng(seed)
    classes = random.choice(4, count, p=[0.7, 0.1, 0.1, 0.1]).astype(np.int8)
    features = random.normal(size=(count, 12)) + 2.5 * np.eye(4, 12)[classes]
    unused = np.empty((count, 0))
    return Samples((features * np.arange(1, 13)).astype(np.float32), classes, unused, unused)


@pytest.fixture(scope="module")
def classifier():
    return fit_classifier(blobs(0), blobs(1), SETTINGS, np.random.default_rng(0))


@pytest.mark.parametrize("rows", [1, 300])
def test_onnxruntime_agrees_with_scikit_learns_own_svm(classifier, rows):
    features = blobs(2, rows).features
    normalised = classifier["normalise"].transform(features)
    margins = classifier["svm"].svm_.decision_function(normalised)
    expected = classifier["calibrate"].predict_proba(np.hstack([margins, normalised[:, :1]]))
    session = onnxruntime.InferenceSession(classifier_graph(classifier).SerializeToString())
    assert np.allclose(session.run(None, {"features": features})[0], expected, atol=1e-4)


def test_scores_are_calibrated(classifier):
    test = blobs(3, 8000)
    score = 1 - classifier.predict_proba(test.features)[:, 0]
    for low, high in [(0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)]:
        chosen = (score >= low) & (score <= high)
        assert np.mean(test.classes[chosen] > 0) == pytest.approx(score[chosen].mean(), abs=0.07)


def test_a_person_claims_one_candidate_and_their_fragments_teach_nothing():
    labels = [Label(2, 0, 1, "squatting", 0), Label(5, 0, 1.8, "standing", 0.95)]
    peaks = np.array([[2.3, 0], [2.1, 0], [3.5, 0], [5, 0]], np.float32)
    classes = assign_classes(peaks, labels, PARAMETERS.featurize)
    assert classes.tolist() == [UNCLEAR, 2, 0, UNCLEAR]


def test_offsets_are_along_and_across_the_line_of_sight():
    labels = [Label(9, 9, 1, "other", 0), Label(-0.1, 3.2, 1.8, "standing", 0)]
    (nearest,) = nearest_people(np.array([[0, 3]], np.float32), labels)
    assert nearest == pytest.approx([0.2, 0.1, 1.8, 1])

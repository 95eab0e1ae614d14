import json
import shutil

import numpy as np
import onnxruntime
import pytest
from support import EXAMPLE, PARAMETERS, copy_example

from passerby import Detector
from passerby.cli.main import main
from passerby.recordings.opening import open_recording
from passerby.study.learners import _calibrated, learn_adaboost, learn_template
from passerby.study.plan import Plan
from passerby.study.template import TemplateDistances
from passerby.study.votes import BoostedVotes
from passerby.training import layout
from passerby.training.fitting import learn_svm, train_model
from passerby.training.graph import classifier_graph
from passerby.training.samples import Samples, featurize

LEARNERS = {"svm": learn_svm, "adaboost": learn_adaboost, "template": learn_template}


def blobs(classes):
    random = np.random.default_rng(0)
    labels = np.arange(400, dtype=np.int8) % classes
    features = random.normal(size=(400, 12)) + random.normal(size=(classes, 12))[labels]
    return Samples(features.astype(np.float32), labels, np.empty((400, 0, 0)), np.empty((400, 4)))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("scores", [BoostedVotes(20, 2, 4, seed=0), TemplateDistances(tries=3)])
def test_the_graph_gives_what_was_fitted(scores, classes):
    samples = blobs(classes)
    fitted = _calibrated(scores.fit(samples.features, samples.classes), samples)
    session = onnxruntime.InferenceSession(classifier_graph(fitted).SerializeToString())
    (probabilities,) = session.run(None, {"features": samples.features})
    assert np.allclose(probabilities, fitted.predict_proba(samples.features), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_most_votes_go_to_scikit_learns_class(classes):
    samples = blobs(classes)
    votes = BoostedVotes(20, 2, 4, seed=0).fit(samples.features, samples.classes)
    ours = votes.transform(samples.features).argmax(axis=1)
    assert (ours == votes.boost_.predict(samples.features)).all()


def test_the_template_is_the_mean_head_wherever_that_is_among_the_tries():
    head, other_head, hand = [1, 0], [1, 0.4], [-5, 5]
    rows = np.array([head + hand] * 5 + [other_head + hand] * 4 + [hand + other_head], np.float32)
    distances = TemplateDistances(tries=2).fit(rows, np.ones(10, int))
    assert np.allclose(distances.templates_, [[1, 0.2]])
    assert np.allclose(distances.transform(rows), 0.2)


@pytest.mark.parametrize(
    ("kind", "layers", "classifier", "classes"),
    [
        ("fpfh", 1, "adaboost", "two"),
        ("fpfh", 7, "adaboost", "postures"),
        ("fpfh", 5, "svm", "two"),
        ("shot", 3, "adaboost", "two"),
        ("shot", 1, "svm", "postures"),
        ("vfh", 1, "adaboost", "two"),
        ("iron", 5, "adaboost", "two"),
        ("template", 5, "template", "two"),
        ("template", 5, "template", "postures"),
    ],
)
def test_each_choice_exports_and_detects(
    tmp_path, monkeypatch, capsys, kind, layers, classifier, classes
):
    choice = {
        "depth.descriptor.kind": kind,
        "depth.descriptor.layers": layers,
        "classifier": classifier,
        "classes": classes,
        "adaboost.trees": 20,
        "adaboost.mining_trees": 5,
        "svm.random_negatives": 20,
    }
    training = {f"detectors.paper.{key}": value for key, value in choice.items()}
    plan = Plan(
        measuring={"detector": "paper"}, training=training, experiments={"only": {"title": ""}}
    )
    parameters = plan.parameters("only", PARAMETERS)
    monkeypatch.chdir(tmp_path)
    recording = copy_example(layout.DEPTH.simulated / "validation" / "shop")
    featurize(
        recording,
        layout.DEPTH.features / recording.parent.name,
        parameters.chosen.depth,
        parameters.featurize,
    )
    shutil.copytree(layout.DEPTH.features / "validation", layout.DEPTH.features / "train")

    model = tmp_path / "model.onnx"
    in_turn = lambda function, items, _: list(map(function, items))  # noqa: E731
    facts = train_model(model, parameters, in_turn, LEARNERS[classifier])
    assert facts["validation_recall"] > (0.1 if classifier == "template" else 0.5)
    assert main(["detect", str(EXAMPLE), "--model", str(model)]) == 0
    frames = map(json.loads, capsys.readouterr().out.splitlines())
    postures = {person["posture"] for frame in frames for person in frame["people"]}
    assert postures
    assert (postures == {"unknown"}) == (classes == "two")
    camera = open_recording(EXAMPLE).camera
    assert Detector(camera, model)(np.zeros((camera.height, camera.width), np.uint16)) == []

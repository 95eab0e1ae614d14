"""A model or a release from a stranger, and names from anywhere."""

import io
import json
import subprocess
import tarfile

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper
from release.images import image_of
from release.models import write_changed_model
from support import example

from passerby import Detector, Laser, LaserDetector, PasserbyError, PlaceLabeller
from passerby.files import write_json, write_text
from passerby.model import BUNDLED, METADATA_KEY, Model
from passerby.places.survey import label_map
from passerby.recordings.maps import Map
from passerby.release.folder import Release, open_release, write_release
from passerby.training import layout
from passerby.training.report import write_report

LASER, RANGES = Laser(0, np.pi / 180), np.random.default_rng(0).normal(2, 0.05, 360)
USES = {
    "depth": lambda path: Detector(example().camera, path)(example().frame(0).depth),
    "laser": lambda path: LaserDetector(LASER, path)(RANGES),
    "places": lambda path: PlaceLabeller(LASER, path)(RANGES),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def graph():
    return onnx.load(BUNDLED / "places.onnx")


@pytest.mark.parametrize("location", ["private", "../private", "{folder}/private"])
@pytest.mark.parametrize("in_a_node", [False, True])
def test_a_model_reads_no_other_file(location, in_a_node, tmp_path, monkeypatch):
    model = graph()
    weights = max(model.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    for folder in (tmp_path, tmp_path / "inner"):
        (folder / "private").write_bytes(weights.raw_data)
    onnx.external_data_helper.set_external_data(weights, location.format(folder=tmp_path))
    weights.ClearField("raw_data")
    if in_a_node:
        model.graph.node.insert(0, helper.make_node("Constant", [], [weights.name], value=weights))
        model.graph.initializer.remove(weights)
    (tmp_path / "model.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(PasserbyError, match="not a whole ONNX file"):
        Model(tmp_path / "model.onnx")


def test_a_model_cannot_have_the_runtime_write_files(tmp_path):
    model, options = graph(), {"session_options": {"enable_profiling": 1}}
    model.metadata_props.add(key="ort_config", value=json.dumps(options))
    onnx.save(model, "model.onnx")
    USES["places"]("model.onnx")
    assert [path.name for path in tmp_path.iterdir()] == ["model.onnx"]


@pytest.mark.parametrize("domain", ["ai.onnx.contrib", "com.microsoft", "./library.so"])
def test_a_model_brings_no_operators_of_its_own(domain):
    model = graph()
    model.graph.node[0].domain, model.graph.node[0].op_type = domain, "PyOp"
    model.opset_import.add(domain=domain, version=1)
    onnx.save(model, "model.onnx")
    with pytest.raises(PasserbyError, match="not a whole ONNX file"):
        Model("model.onnx")


@pytest.mark.parametrize(
    ("kind", "shape"), [(TensorProto.STRING, ["n", 1]), (TensorProto.FLOAT, ["n", "m"])]
)
def test_a_model_with_other_inputs_is_refused(kind, shape):
    model = graph()
    model.graph.input.append(helper.make_tensor_value_info("more", kind, shape))
    onnx.save(model, "model.onnx")
    with pytest.raises(PasserbyError, match="its inputs"):
        Model("model.onnx")


def test_endlessly_nested_metadata_is_refused():
    model = graph()
    helper.set_model_props(model, {METADATA_KEY: "[" * 100_000})
    onnx.save(model, "model.onnx")
    with pytest.raises(PasserbyError, match="metadata cannot be read"):
        Model("model.onnx")


@pytest.mark.parametrize(
    ("task", "classes", "sign"),
    [
        ("depth", ["nobody", "standing"], "do not fit its classes"),
        ("places", ["room", "corridor"], "do not fit its classes"),
        ("depth", ["nobody", "=1+1", "squatting", "other"], "classes.1"),
        ("laser", ["nobody", "<b>"], "classes.1"),
    ],
)
def test_a_models_classes_are_words_that_fit_its_graph(task, classes, sign):
    write_changed_model(task, {"classes": classes}, "model.onnx")
    with pytest.raises(PasserbyError, match=sign):
        USES[task]("model.onnx")


def test_a_map_is_not_labelled_with_places_that_it_has_no_index_for():
    write_changed_model("places", {"classes": ["room", "corridor", "lift", "hallway"]}, "m.onnx")
    free = np.ones((9, 9), bool)
    with pytest.raises(PasserbyError, match="lift"):
        label_map(Map(free, ~free, 0.1), PlaceLabeller(model="m.onnx"))


@pytest.fixture
def release(tmp_path):
    write_release(tmp_path / "1.0", Release("1.0", image_of({"file": b"model"})), {"card.md": b""})
    return tmp_path / "1.0"


@pytest.mark.parametrize("name", ["SHA256SUMS", "image.tar", "manifest.json", "card.md"])
def test_a_release_follows_no_link(release, name, tmp_path):
    (release / name).symlink_to((release / name).rename(tmp_path / name))
    with pytest.raises(PasserbyError, match="a link"):
        open_release(release)


def add_members(release, links):
    """As a forger would, with new checksums. Of two members of one name, the later counts."""
    with tarfile.open(release / "image.tar", "a") as archive:
        for name, target in links.items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = (
                (tarfile.SYMTYPE, target) if target else (member.type, "")
            )
            archive.addfile(member, io.BytesIO())
    names = "card.md", "image.tar", "manifest.json"
    (release / "SHA256SUMS").write_bytes(
        subprocess.check_output(["sha256sum", *names], cwd=release)
    )


def test_an_archive_is_never_unpacked(release, tmp_path):
    add_members(release, {"../out": None, f"{tmp_path}/out": None, "up": "..", "up/out": None})
    before = sorted(tmp_path.rglob("*"))
    assert open_release(release).version == "1.0"
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("target", ["../outside.json", "{folder}/outside.json", "manifest.json"])
def test_a_link_in_an_archive_leads_nowhere(release, target, tmp_path):
    with tarfile.open(release / "image.tar") as archive:
        (tmp_path / "outside.json").write_bytes(archive.extractfile("manifest.json").read())
    add_members(release, {"manifest.json": target.format(folder=tmp_path)})
    with pytest.raises(PasserbyError, match="not an image's archive"):
        open_release(release)


def test_names_stay_text_in_the_report():
    name, files = '"><script>alert(1)</script>{{ 7 * 7 }}', layout.of("places")
    details = {
        "cells": 1,
        "maps": 1,
        "model_sha256": name,
        "groups": {name: [{"group": name, "count": 1, "recall": 1}]},
        "confusion": {name: {name: 1}},
        "pictures": {name: [{"file": "picture.webp", "caption": name}]},
    }
    write_json(files.evaluation / "details.json", details)
    write_text(files.evaluation / "picture.webp", "")
    write_json(files.timing, {})
    write_json(files.step_times, {"steps": {}})
    write_report("places", [], 0.1)
    page = files.report.read_text()
    assert "<script" not in page
    assert page.count("&#34;&gt;&lt;script&gt;") == page.count("{{ 7 * 7 }}") == 8

import numpy as np
import onnx
import pytest
from PIL import Image
from support import EXAMPLE, edit_yaml, example

from passerby import Detector
from passerby.model import BUNDLED
from passerby.pictures.depth import COLOURS

FIRST = "depth/000000.png"


def test_prints_what_the_python_api_finds(detect):
    status, lines, _ = detect(EXAMPLE)
    people = Detector(example().camera)(example().frame(0).depth)
    assert status == 0
    assert [line["frame"] for line in lines] == list(range(len(example())))
    assert list(lines[0]) == ["frame", "stamp", "people"]
    assert list(lines[0]["people"][0]) == ["x", "y", "height", "posture", "score", "box"]
    assert list(lines[0]["people"][0]["box"]) == ["center", "size", "yaw_deg"]
    assert [p["x"] for p in lines[0]["people"]] == [round(person.x, 3) for person in people]


def test_one_image_gives_its_recordings_line(detect, tmp_path):
    (tmp_path / "frame.png").write_bytes((EXAMPLE / FIRST).read_bytes())
    expected = detect(EXAMPLE)[1][:1]
    assert detect(EXAMPLE / FIRST)[1] == expected
    assert detect(tmp_path / "frame.png", "--camera", EXAMPLE / "camera.yaml")[1] == expected


def test_min_score_zero_adds_the_doubtful(detect):
    sure, every = (detect(EXAMPLE, *more)[1] for more in ([], ["--min-score", 0]))
    assert sum(len(line["people"]) for line in every) > sum(len(line["people"]) for line in sure)
    for some, more in zip(sure, every, strict=True):
        assert more["people"][: len(some["people"])] == some["people"]


def test_stamps_and_blind_frames_are_reported(detect, recording):
    (recording / "frames.csv").write_text("frame,stamp\n0,12.5\n")
    Image.fromarray(np.zeros((424, 512), np.uint16)).save(recording / FIRST)
    _, lines, messages = detect(recording)
    assert lines[0] == {"frame": 0, "stamp": 12.5, "people": [], "blind": True}
    assert "blind" not in lines[1]
    assert "no readings" in messages


@pytest.mark.parametrize("name", ["people.png", "people.gif", "people.webp"])
def test_a_sequence_is_drawn_as_an_animation(detect, tmp_path, name):
    detect(EXAMPLE, "--picture", tmp_path / name)
    with Image.open(tmp_path / name) as picture:
        assert picture.n_frames == len(example())


def test_both_views_show_a_box_in_the_postures_colour(detect, tmp_path):
    _, (line,), _ = detect(EXAMPLE / FIRST, "--picture", tmp_path / "people.png")
    with Image.open(tmp_path / "people.png") as picture:
        pixels = np.asarray(picture)[24:]
    boxed = (pixels == list(bytes.fromhex(COLOURS[line["people"][0]["posture"]][1:]))).all(axis=2)
    assert boxed[:, :-400].sum() > 50
    assert boxed[:, -400:].sum() > 10


def save_as(shape, dtype):
    return lambda folder: Image.fromarray(np.ones(shape, dtype)).save(folder / FIRST)


def cut(name, size):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:size])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cut(FIRST, 5000), "000000.png: damaged"),
        (cut(FIRST, 0), "000000.png: not a PNG"),
        (save_as((424, 512), np.uint8), "000000.png: an 8-bit image"),
        (save_as((424, 512, 3), np.uint8), "000000.png: a colour image"),
        (save_as((480, 640), np.uint16), "640×480"),
        (cut("camera.yaml", 100), "camera.yaml"),
        (lambda folder: (folder / "camera.yaml").unlink(), "--camera"),
        (lambda folder: edit_yaml(folder / "camera.yaml", {"depth_unit_m": 0.005}), "unit"),
        (lambda folder: (folder / "depth").rename(folder / "images"), "no depth images"),
        (lambda folder: folder.rename(folder.with_name("moved")), "no such file"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(detect, recording, spoil, cause):
    spoil(recording)
    status, lines, message = detect(recording)
    assert (status, lines, message.count("\n")) == (1, [], 1)
    assert cause in message


def with_metadata(change):
    model = onnx.load(BUNDLED / "depth.onnx")
    model.metadata_props[0].value = change(model.metadata_props[0].value)
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: (BUNDLED / "depth.onnx").read_bytes()[:9000], "not a whole ONNX file"),
        (lambda: b"", "not a whole ONNX file"),
        (lambda: with_metadata(lambda text: text[:20]), "metadata"),
        (lambda: with_metadata(lambda text: text.replace('version":1', 'version":9')), "Upgrade"),
        (lambda: with_metadata(lambda text: text.replace('layers":5', 'layers":4')), "damaged"),
    ],
)
def test_a_broken_model_gets_one_line_with_the_cause(detect, tmp_path, content, cause):
    (tmp_path / "model.onnx").write_bytes(content())
    status, _, message = detect(EXAMPLE, "--model", tmp_path / "model.onnx")
    assert (status, message.count("\n")) == (1, 1)
    assert "model.onnx" in message
    assert cause in message


def test_a_picture_never_replaces_a_depth_image(detect, recording):
    status, _, _ = detect(recording, "--picture", recording / FIRST)
    assert status == 1
    assert (recording / FIRST).read_bytes() == (EXAMPLE / FIRST).read_bytes()

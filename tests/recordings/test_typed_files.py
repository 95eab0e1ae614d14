"""The files that people type or save, as hands, Windows and spreadsheets write them."""

import json
from pathlib import Path

import pytest
from support import EXAMPLE, PARAMETERS, ROOT, changed, copy_example

from passerby import Camera, PasserbyError
from passerby.cli.main import main
from passerby.labelling.sheet import read_checked, update_labels
from passerby.recordings.folder import read_moments
from passerby.recordings.labels import read_labels
from passerby.recordings.maps import read_map
from passerby.recordings.scans import Region
from passerby.robot.settings import load_settings
from passerby.sensors.pose import Pose
from passerby.settings import read_yaml
from passerby.training.parameters import Parameters
from passerby.training.splits import Arrival, Entry, assign, read_ledger

MINUS, SPACE = "\N{MINUS SIGN}", "\N{NO-BREAK SPACE}"
CAMERA = """image_width: 512
image_height: 424
camera_matrix: {rows: 3, cols: 3, data: [365.5, 0, 254.5, 0, 365.5, 205.5, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0.09, -0.25, 0, 0, 0.5]}
depth_unit_m: 0.001
mount:
  height_m: 1.2
  pitch_deg: 10
  roll_deg: -2
"""
FRAMES = "frame,stamp,x,y,yaw_deg\n0,1718000000.25,4.5,-2,90\n1200,,,,\n"


@pytest.fixture
def save(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\t# measured\n\n"),
        (": ", ":\t"),
        (" ", SPACE),
        (", ", ","),
        ("-", MINUS),
        ("0.001", "1e-3"),
        ("0.001", "0,001"),
        ("1.2", "1,2"),
        ("deg: 10", "deg: 010"),
        ("424", "0424"),
        ("plumb_bob", "“Plumb_Bob”"),
        ("height_m", "Height_M"),
        (CAMERA, CAMERA.upper()),
    ],
)
def test_a_camera_reads_the_same_however_it_is_typed(save, old, new):
    clean = Camera.from_yaml(save("clean.yaml", CAMERA))
    assert Camera.from_yaml(save("camera.yaml", CAMERA.replace(old, new))) == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_yaml_as_notepad_saves_it(save, encoding):
    assert Camera.from_yaml(save("camera.yaml", CAMERA, encoding)).mount.pitch_deg == 10


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.5]", "0,5]", "line 5.*0,5 may have a decimal comma"),
        ("0.09, -0.25, 0, 0, 0.5", "0,09,-0,25,0,0,0", "decimal comma"),
        ("0.09, -0.25, 0, 0, 0.5", "0,9,0,25,0,0,0", "7 numbers for 1×5"),
        ("\n  height_m: 1.2", " {height_m: 1,2, pitch_deg: 0}\nroi:", "decimal comma"),
        ("512", "1,280", "decimals or thousands"),
        ("deg: 10", "deg: 1:10", "pitch_deg is '1:10'"),
        ("deg: 10", "deg: 2024-13-45", "pitch_deg is '2024-13-45'"),
        ("  pitch", "\tpitch", "line 9.*spaces, not tabs"),
        ("image_width", "Front camera\nimage_width", "title starts with #"),
        ("mount:", "Depth_Unit_M: 0.0002\nmount:", "given twice"),
    ],
)
def test_ambiguous_yaml_is_refused(save, old, new, cause):
    with pytest.raises(PasserbyError, match=cause):
        Camera.from_yaml(save("camera.yaml", CAMERA.replace(old, new)))


def test_a_map_from_windows(save, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/new.pgm").write_bytes(b"P5 2 1 255 \x00\x64")
    lines = f"Resolution: 0,05\norigin: [{MINUS}1.5, 010, 0]\nnegate: 0\nMode: RAW\n"
    lines += "occupied_thresh: 0,65\nfree_thresh: 0,196\n"
    for image in (r"maps\new.pgm", r"“maps\new.pgm”"):
        grid = read_map(save("map.yaml", f"{lines}image: {image}"))
        assert (grid.resolution_m, grid.origin) == (0.05, (-1.5, 10, 0))
        assert grid.free.tolist() == [[True, False]]
    with pytest.raises(PasserbyError, match="forward slashes"):
        read_map(save("map.yaml", lines + r'image: "C:\maps\new.pgm"'))


def test_a_regions_commas(save):
    region = read_yaml(save("region.yaml", "people_inside: [[1,5], [2,5], [2,-1]]"), Region)
    assert region.people_inside == [(1, 5), (2, 5), (2, -1)]
    assert read_yaml(save("region.yaml", "People: None"), Region).people == "none"
    with pytest.raises(PasserbyError, match="1,5 may have a decimal comma"):
        read_yaml(save("region.yaml", "people_inside: [[1,5, 2,5], [3, 1], [2, 0]]"), Region)


def test_the_nodes_settings_and_the_parameters(save, tmp_path):
    text = "Topic: “/depth”\nmodel: models\\new.onnx\nmin_score: 0,5\ntrack: Off"
    settings = load_settings(save("settings.yaml", text))
    assert (settings.topic, settings.min_score, settings.track) == ("/depth", 0.5, False)
    assert settings.model == tmp_path / "models/new.onnx"
    text = (ROOT / "params.yaml").read_text().replace("child_share: 0.", "Child_Share: 0,")
    assert read_yaml(save("params.yaml", text), Parameters) == PARAMETERS


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (",", "|"),
        ("-", MINUS),
        ("4.5", "\N{FULLWIDTH DIGIT FOUR},5".join('""')),
        ("yaw_deg", "Yaw Deg"),
        ("1718000000.25", "1718000000250"),
        ("1718000000.25", "1718000000250000000"),
        ("1718000000.25", "1.71800000025e+09"),
    ],
)
def test_frames_read_the_same_however_they_are_saved(save, old, new):
    moments = read_moments(save("frames.csv", FRAMES.replace(old, new)).parent)
    assert moments == {
        0: (pytest.approx(1718000000.25, abs=1e-6), Pose(4.5, -2, 90)),
        1200: (None, None),
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1200", '"1,200"', "row 3.*thousands"),
        ("1200", "1.000", "row 3.*thousands"),
        ("1200", "12.5", "row 3.*not whole"),
        ("1718000000.25", "1.718E+09", "row 2.*rounded"),
        ("deg\n0,1718000000.25,4.5,-2,90", 'deg,note\n0,1,4.5,-2,90,"ajar', "quotation mark"),
        ("yaw_deg", "yaw_deg,X", "two columns"),
    ],
)
def test_ambiguous_frames_are_refused(save, old, new, cause):
    with pytest.raises(PasserbyError, match=cause):
        read_moments(save("frames.csv", FRAMES.replace(old, new)).parent)


@pytest.mark.parametrize(("encoding", "separator"), [("utf-16", "\t"), ("cp1252", ";")])
@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("frames.csv", lambda path: read_moments(path.parent)),
        ("labels.csv", read_labels),
        ("labels.csv", lambda path: update_labels(path.parent, {0: []})),
        ("proposed.csv", read_checked),
        ("data/splits.csv", lambda _: read_ledger()),
    ],
)
def test_a_table_in_another_of_excels_encodings_is_refused_with_the_fix(
    save, tmp_path, monkeypatch, name, read, encoding, separator
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    path = save(name, f"Büro\r\n{FRAMES}".replace(",", separator), encoding)
    with pytest.raises(PasserbyError, match=f"{name}: not UTF-8 text. Save it .* as CSV UTF-8"):
        read(path)


@pytest.mark.parametrize("day", ["10/06/2024", "10.06.2024", "10 jun 2024", "45453"])
def test_a_day_that_a_spreadsheet_rewrote_is_not_taken_for_another(day):
    new = Arrival(Entry("new", "", "2024-06-10", "b"), 10, True)
    by_day = changed(PARAMETERS.own, split_by="day")
    assert assign([Entry("old", "test", "2024-06-10", "a")], [new], by_day)[0].split == "test"
    with pytest.raises(PasserbyError, match=f"old is {day}"):
        assign([Entry("old", "test", day, "a")], [new], by_day)


def test_detect_on_a_recording_from_a_german_windows(tmp_path, capsys):
    def detect(path: Path):
        assert main(["detect", str(path / "depth/000000.png")]) == 0
        return json.loads(capsys.readouterr().out)

    recording = copy_example(tmp_path / "recording")
    camera = (recording / "camera.yaml").read_text().upper().replace("-", MINUS)
    (recording / "camera.yaml").write_text(camera.replace("_M: 0.001", "_M: 0,001"), "utf-16")
    table = "Montag\r\n\r\nFrame;Stamp\r\n0;12,5\r\n;\r\n"
    (recording / "frames.csv").write_text(table, "utf-8-sig")
    clean = detect(EXAMPLE)
    assert clean["people"]
    assert detect(recording) == clean | {"stamp": 12.5}

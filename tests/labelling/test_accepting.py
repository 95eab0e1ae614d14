import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

from passerby.labelling.sheet import update_labels
from passerby.labelling.workplace import alone_in
from passerby.pictures.depth import COLOURS
from passerby.recordings.labels import POSTURES, Label, read_labels


def test_frames_are_accepted_by_number_and_labels_stay(recording, passerby):
    proposed = read_labels(recording / "proposed.csv")
    listed = [line.split(":")[0] for line in passerby("label", recording).splitlines()]
    assert listed[:4] == list(map(str, proposed))
    passerby("label", recording, "--accept", "0", "2-2")
    assert "left so: frame 0." in passerby("label", recording, "--nobody", "0-1")
    assert read_labels(recording / "proposed.csv") == {3: proposed[3]}
    assert "has no frame 9" in passerby("label", recording, "--accept", "3", "9", status=1)
    assert 3 not in read_labels(recording / "labels.csv")
    passerby("label", recording, "--accept", "all")
    assert read_labels(recording / "labels.csv") == proposed | {1: []}


def test_pictures_show_what_waits_until_the_proposals_change(recording, unlabelled, passerby):
    passerby("label", recording, "--accept", "0-2")
    passerby("label", recording, "--pictures")
    (picture,) = recording.with_name("monday-labelling").glob("pictures/*")
    assert picture.name == "000001-frame-3.png"
    below_the_legend = np.asarray(Image.open(picture))[30:]
    assert (below_the_legend == ImageColor.getrgb(COLOURS["squatting"])).all(axis=2).sum() > 500
    passerby("import", unlabelled, recording)
    assert not picture.exists()


def test_a_spreadsheets_own_form_and_notes_stay(tmp_path):
    rows = [
        "\ufeffMonday;;",
        "Frame;Note;X;Y;Height;Posture;Occlusion",
        "4;Ann;1,5;0;1,7;Standing;",
    ]
    path = tmp_path / "labels.csv"
    path.write_bytes("\r\n".join([*rows, '4;"Bo; Jr";3;1;1,2;other;0,5', ""]).encode())
    moved, still = Label(3.25, 1.0, 1.2, "other", 0.5), Label(1.5, 0.0, 1.7, "standing", None)
    update_labels(tmp_path, {4: [moved, still], 2: []})
    changed = ['4;"Bo; Jr";3,250;1,000;1,200;other;0,500', "2;;;;;;", ""]
    assert path.read_bytes().decode().split("\r\n") == rows + changed


_metres = st.floats(0.1, 20)
_people = st.builds(
    Label, _metres, _metres, _metres, st.sampled_from(POSTURES),
    st.none() | st.floats(0, 1), st.none() | st.integers(0, 9),
)  # fmt: skip


@settings(max_examples=30)
@given(st.lists(st.dictionaries(st.integers(0, 3), st.lists(_people, max_size=3)), max_size=4))
def test_updates_read_back_exactly(tmp_path_factory, updates):
    folder, expected = tmp_path_factory.mktemp("sheet"), {}
    for changes in filter(None, updates):
        update_labels(folder, changes)
        expected |= {frame: sorted(map(repr, people)) for frame, people in changes.items()}
        found = read_labels(folder / "labels.csv")
        assert {frame: sorted(map(repr, people)) for frame, people in found.items()} == expected


@pytest.mark.parametrize("row", ["0,1,1,1.7,sitting,", "0,nan,1,1.7,standing,", "0,a,1,1,other,"])
def test_a_bad_label_is_named_and_nothing_changes(recording, passerby, contents, row):
    with (recording / "labels.csv").open("a") as file:
        print(row, file=file)
    before = contents(recording)
    (said,) = passerby("label", recording, "--accept", "all", status=1).splitlines()
    assert "labels.csv" in said
    assert contents(recording) == before


def test_two_commands_do_not_work_on_one_recording_at_once(recording, passerby):
    with alone_in(recording):
        assert "another passerby" in passerby("label", recording, "--accept", "0", status=1)

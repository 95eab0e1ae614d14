import pytest

from passerby import PasserbyError
from passerby.recordings.labels import Label, format_labels, read_labels

LABELS = {0: [Label(2.5, -0.25, 1.75, "standing", 0.3), Label(4, 1, 1, "other", None)], 3: []}
CLEAN = format_labels(LABELS)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").upper(),
        "Aisle 4, Monday\n\n" + CLEAN.replace("\n", "\n,,,,,\n"),
        CLEAN.replace("3,,,,,", "3"),
        CLEAN.replace("occlusion", "occlusion,id"),
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(tmp_path, text):
    (tmp_path / "labels.csv").write_bytes(text.encode())
    assert read_labels(tmp_path / "labels.csv") == LABELS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("posture", "pose"), "no header row"),
        (CLEAN.replace(".", ","), "row 2: more cells"),
        (CLEAN.replace("2.500", "far"), "row 2.*'far'"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(PasserbyError, match=cause):
        read_labels(tmp_path / "labels.csv")


def test_ids_are_written_only_where_there_are_some(tmp_path):
    followed = {0: [Label(1, 2, 1.5, "standing", None, 7), LABELS[0][0]], 1: []}
    (tmp_path / "labels.csv").write_text(format_labels(followed))
    assert read_labels(tmp_path / "labels.csv") == followed
    assert "id" not in CLEAN


@pytest.fixture
def of_a_laser(tmp_path):
    def read(text):
        (tmp_path / "scans.mcap").touch()
        (tmp_path / "labels.csv").write_text(text)
        return read_labels(tmp_path / "labels.csv")

    return read


def test_a_lasers_table_needs_no_ignore_column(of_a_laser):
    assert of_a_laser("frame,x,y\n0,1,2\n1,,\n") == {0: [Label(1, 2)], 1: []}
    assert of_a_laser("frame,x,y,ignore\n0,1,2,\n1,,,0\n") == {0: [Label(1, 2)], 1: []}


@pytest.mark.parametrize("cell", ["1", "1,00", "TRUE", "yes", "x"])
@pytest.mark.parametrize("name", ["ignore", "Ignored"])
def test_a_spot_is_ignored_however_that_is_typed(of_a_laser, name, cell):
    assert of_a_laser(f"frame;x;y;{name}\n0;1,5;2;{cell}\n") == {0: [Label(1.5, 2, ignore=True)]}


@pytest.mark.parametrize(("row", "cause"), [("0,1,2,0.5", "Give 0 or 1"), ("0,,,1", "no spot")])
def test_an_unclear_ignore_is_refused(of_a_laser, row, cause):
    with pytest.raises(PasserbyError, match=f"row 2: .*{cause}"):
        of_a_laser(f"frame,x,y,ignore\n{row}\n")

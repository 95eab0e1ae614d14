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

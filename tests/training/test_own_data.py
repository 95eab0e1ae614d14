"""The user's recordings: their splits, their features and their weight."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLE, PARAMETERS, changed

from passerby import PasserbyError
from passerby.files import write_json
from passerby.training import layout, own_samples, splits
from passerby.training.admission import admit
from passerby.training.gates import judge
from passerby.training.retakes import retake
from passerby.training.samples import Samples

BY_DAY = PARAMETERS.own.model_copy(update={"split_by": "day"})


def arrival(name, frames=100, people=True, day="2027-01-04", image=None):
    return splits.Arrival(splits.Entry(name, "", day, image or f"sha-{name}"), frames, people)


def assigned(ledger, arrivals, by=PARAMETERS.own):
    return {entry.recording: entry.split for entry in splits.assign(ledger, arrivals, by)}


def test_the_first_trains_the_second_tests_and_one_with_nobody_trains():
    arrivals = [arrival("a", people=False), arrival("b"), arrival("c"), arrival("d", people=False)]
    assert assigned([], arrivals) == {"a": "train", "b": "train", "c": "test", "d": "train"}


def test_the_test_split_nears_its_share():
    chosen = assigned([], [arrival(f"r{number}") for number in range(40)])
    assert list(chosen.values()).count("test") == 12


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 500), st.booleans(), st.sampled_from("123")), max_size=9),
    st.randoms(),
    st.sampled_from([PARAMETERS.own, BY_DAY]),
)
def test_no_adding_removing_or_renaming_moves_a_recording(recordings, random, by):
    everyone = [arrival(f"r{number}", *facts) for number, facts in enumerate(recordings)]
    ledger, first = [], {}
    for _ in range(5):
        here = random.sample(everyone, random.randint(0, len(everyone)))
        names = random.sample(range(9), len(here))
        here = [
            replace(one, entry=replace(one.entry, recording=f"r{name}"))
            if random.random() < 0.3
            else one
            for one, name in zip(here, names, strict=True)
        ]
        ledger = splits.assign(ledger, here, by)
        for entry in ledger:
            assert first.setdefault(entry.first_image, entry.split) == entry.split


def test_a_day_stays_together():
    days = [arrival("a", day="1"), arrival("b", day="2"), arrival("c", day="1")]
    ledger = splits.assign([], days, BY_DAY)
    later = [*days, arrival("d", day="2", people=False)]
    assert assigned(ledger, later, BY_DAY) == {"a": "train", "b": "test", "c": "train", "d": "test"}
    with pytest.raises(PasserbyError, match=r"e: no stamp in frames\.csv"):
        assigned(ledger, [arrival("e", day="")], BY_DAY)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add("Monday", 0)
    add("tuesday", 1)


def add(name, frame):
    """One frame of the example."""
    folder = layout.OWN_RECORDINGS / name
    (folder / "depth").mkdir(parents=True)
    shutil.copy(EXAMPLE / "camera.yaml", folder)
    shutil.copy(EXAMPLE / f"depth/{frame:06}.png", folder / "depth")
    header, *rows = (EXAMPLE / "labels.csv").read_text().splitlines()
    rows = [row for row in rows if row.startswith(f"{frame},")]
    (folder / "labels.csv").write_text("\n".join([header, *rows]))
    return folder


def each(function, items, _title):
    return list(map(function, items))


def validate():
    ledger, counts = admit(splits.labelled_recordings(), splits.read_ledger(), PARAMETERS, each)
    splits.write_ledger(ledger)
    write_json(layout.DEPTH.own_label_counts, counts)
    return [path.name for path in layout.DEPTH.own_recordings("test")]


def featurize():
    pending = own_samples.keep_current(PARAMETERS)
    for job in pending:
        own_samples.featurize_one(PARAMETERS, job)
    return [path.name for path, _ in pending]


def test_a_row_typed_in_a_spreadsheet_is_obeyed(project):
    layout.DEPTH.own_splits.write_text("\ufeffRecording;Split\r\nMonday; Test\r\n;\r\n")
    assert validate() == validate() == ["Monday"]
    layout.DEPTH.own_splits.write_text(layout.DEPTH.own_splits.read_text() + "monday,train\n")
    with pytest.raises(PasserbyError, match=r"splits\.csv, row 4: monday again"):
        validate()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(1)"])
def test_a_name_that_a_spreadsheet_would_compute_is_refused(project, name):
    add(name, 0)
    with pytest.raises(PasserbyError, match="awkward name"):
        splits.labelled_recordings()


def test_proposals_are_not_labels(project):
    folder = add("wednesday", 2)
    (folder / "labels.csv").rename(folder / "proposed.csv")
    assert [path.name for path in splits.labelled_recordings()] == ["Monday", "tuesday"]


def test_a_test_frame_cannot_be_slipped_into_training(project):
    validate()
    folder = add("wednesday", 2)
    shutil.copy(EXAMPLE / "depth/000001.png", folder / "depth/000009.png")
    (folder / "labels.csv").write_text((folder / "labels.csv").read_text() + "\n9,,,,,")
    with pytest.raises(PasserbyError, match="one split only"):
        validate()


def test_only_what_is_new_or_corrected_is_featurized(project):
    validate()
    assert (featurize(), featurize()) == (["Monday"], [])
    labels = add("wednesday", 2) / "labels.csv"
    validate()
    assert featurize() == ["wednesday"]
    labels.write_text(labels.read_text().splitlines()[0] + "\n2,,,,,")
    assert featurize() == ["wednesday"]
    assert [file.stem for file in own_samples.feature_files()] == ["Monday", "wednesday"]
    assert not Samples.load(own_samples.feature_files()[1:]).classes.any()


@pytest.mark.parametrize(("count", "weight"), [(500, 6), (30, 20), (12000, 0.25), (0, 0)])
def test_few_samples_count_against_many_up_to_a_limit(count, weight):
    assert own_samples.weight(9000, count, PARAMETERS.own) == pytest.approx(weight)


def test_retakes_are_of_the_same_candidates_from_a_little_aside(project):
    validate()
    featurize()
    samples = Samples.load(own_samples.feature_files())

    def retaken(shift_m):
        own = changed(PARAMETERS.own, retake_shift_m=shift_m)
        parameters = PARAMETERS.model_copy(update={"own": own})
        return retake(samples, layout.DEPTH.own_recordings("train"), 3, parameters, each)

    still, moved = retaken(0), retaken(0.1)
    assert np.array_equal(still.patches, samples.patches.repeat(3, axis=0))
    assert np.array_equal(still.nearest, samples.nearest.repeat(3, axis=0))
    assert np.array_equal(moved.patches, retaken(0.1).patches)
    people = moved.classes > 0
    assert (moved.patches != still.patches)[people].any(axis=(1, 2)).all()
    gaps = np.linalg.norm((moved.nearest - still.nearest)[people], axis=1)
    assert 0 < gaps.min() <= gaps.max() < 0.16


def test_simulated_figures_cannot_hide_a_drop_on_real_ones():
    figures = {name.split("_", 1)[1]: limit for name, limit in PARAMETERS.gate}
    simulated = {name: value for name, value in figures.items() if not name.startswith("own_")}
    assert all(verdict.passed for verdict in judge(simulated, PARAMETERS.gate))
    verdicts = judge(figures | {"recall": 1, "own_recall": 0.3}, PARAMETERS.gate)
    assert [verdict.figure for verdict in verdicts if not verdict.passed] == ["own_recall"]

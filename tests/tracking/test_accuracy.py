"""The first three test sequences. benchmarks/tracking.py scores all of them."""

import runpy
from types import SimpleNamespace

import pytest
from support import ROOT

benchmark = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "tracking.py")))


@pytest.fixture(scope="module")
def sequences(tmp_path_factory):
    return list(benchmark.detect_simulated(tmp_path_factory.mktemp("sequences"), "test", 3))


def test_the_robot_moves_and_people_pass_each_other(sequences):
    crossings = 0
    for moments in sequences:
        first, last = moments[0].odometry, moments[-1].odometry
        assert abs(complex(last.x - first.x, last.y - first.y)) > 0.5
        assert len({tuple(sorted(label.id for label in m.labels)) for m in moments}) == 1
        left_to_right = {
            tuple(label.id for label in sorted(m.labels, key=lambda label: label.y))
            for m in moments
        }
        crossings += len(left_to_right) - 1
    assert crossings >= len(sequences)


def test_ids_hold_and_both_misses_and_false_positives_fall(sequences):
    alone, _ = benchmark.judge(sequences, benchmark.alone)
    tracked, counting = benchmark.judge(sequences, benchmark.tracked)
    assert benchmark.idf1(counting) >= 0.9
    assert tracked["missed"] < alone["missed"]
    assert tracked["false"] < alone["false"]


def test_idf1_counts_every_sequence():
    def frames(ids):
        one, *said = (SimpleNamespace(x=1, y=0, id=number) for number in (1, *ids))
        return [(stamp, [one], [track]) for stamp, track in enumerate(said)]

    assert benchmark.idf1([frames([1, 1, 1, 1]), frames([1, 1, 2, 2])]) == 0.75


def test_tracking_does_no_harm_on_real_frames_without_stamps(real_data):
    folders = [real_data / "depth" / name for name in ("ist-filinha", "ist-lab2-door", "uc3m-hall")]
    sequences = [benchmark.detect(folder) for folder in folders]
    alone, tracked = (
        benchmark.judge(sequences, way)[0] for way in (benchmark.alone, benchmark.tracked)
    )
    assert alone["people"] > 100
    assert all(tracked[fault] <= alone[fault] for fault in ("missed", "false", "wrong postures"))

import json
import os
import signal
import subprocess
import sys
import time

from support import EXAMPLE

MODEL = "models/depth.onnx"
STAGES = ["simulate", "validate", "featurize", "train", "evaluate", "benchmark", "gate", "export"]


def test_the_run_ends_with_a_model_that_finds_people(trained):
    assert trained.first_run.stages == STAGES
    assert "labelled people have a candidate" in trained.first_run.output
    assert trained.first_run.stdout.endswith(f"Report: {trained / 'reports/report.html'}\n")
    assert (trained / MODEL).read_bytes() == (trained / "data/ungated/depth.onnx").read_bytes()
    lines = trained.run(f"passerby detect {EXAMPLE} --model {MODEL}").stdout.splitlines()
    assert any(json.loads(line)["people"] for line in lines)


def test_a_second_run_does_nothing(trained):
    again = trained.run("dvc repro")
    assert again.stages == []
    assert "up to date" in again.output


def test_dvc_shows_metrics_and_plots(trained):
    shown = trained.run("dvc metrics show").stdout
    assert "log_average_miss_rate" in shown
    assert "speedup" in shown
    trained.run("dvc plots show")
    assert "miss_rate" in (trained / "dvc_plots/index.html").read_text()


def test_a_changed_gate_reruns_only_what_follows_it(project, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL")  # as for a user who has no server
    assert project.run("dvc exp run -S gate.min_recall=0.2").stages == ["gate", "export"]
    assert project.read("reports/verdicts.json")["verdicts"][0]["limit"] == 0.2


def test_a_killed_run_is_finished_by_the_next_and_gives_the_same_model(trained, untrained):
    untrained.set({"workers": 3})
    command = [sys.executable, "-m", "passerby.pipelines", "simulate"]
    with subprocess.Popen(command, cwd=untrained.folder, start_new_session=True) as stage:
        while stage.poll() is None and not any(untrained.folder.glob("data/**/labels.csv")):
            time.sleep(0.05)
        os.killpg(stage.pid, signal.SIGKILL)
    assert not (untrained / "data/simulated").exists()
    assert untrained.run("dvc repro train").stages == STAGES[:4]
    assert (untrained / "data/ungated/depth.onnx").read_bytes() == (trained / MODEL).read_bytes()


def test_a_bad_label_stops_validate(project):
    labels = "data/simulated/train/train-0002/labels.csv"
    rows = (project / labels).read_text().splitlines()
    project.rewrite(labels, "\n".join([*rows, "0,2,0,175,standing,0"]))
    failure = project.run("dvc repro --downstream validate", check=False)
    assert failure.stages == ["validate"]
    assert f"{labels}, row {len(rows) + 1}: rule 'height'" in failure.output
    assert "Traceback" not in failure.output


def test_a_weak_model_stops_gate_and_the_last_good_one_stays(trained, project):
    limit = 0.8 * trained.read("reports/accuracy.json")["recall"]
    weak = {"detectors.cascade.svm.gamma": [5000], "train.net.steps": 1}
    project.set(weak | {"gate.min_recall": limit})
    failure = project.run("dvc repro", check=False)
    assert failure.stages[-1] == "gate"
    assert "gate failed: recall is" in failure.output
    assert "gates failed" in (project / "reports/report.html").read_text()
    assert "gate failed" in project.run("dvc repro --single-item export", check=False).output
    assert (project / MODEL).read_bytes() == (trained / MODEL).read_bytes()


def test_recorded_slow_timings_stop_gate(project):
    project.set({"gate.max_p99_ms": 33, "gate.min_speedup": 7})
    slow = {"mean_ms": 30, "p99_ms": 48, "open3d_mean_ms": 60, "speedup": 2}
    project.rewrite("reports/timing.json", json.dumps(slow))
    failure = project.run("dvc repro --downstream gate", check=False)
    assert failure.stages == ["gate"]
    assert "p99_ms is 48 and must be at most 33; speedup is 2 and must be" in failure.output


def test_gate_refuses_figures_that_are_about_another_model(project):
    project.rewrite("data/ungated/depth.onnx", "another")
    assert "another model" in project.run("dvc repro --downstream gate", check=False).output

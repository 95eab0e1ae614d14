import json
import urllib.request

import yaml
from release.robots import eventually
from support import EXAMPLE, ROOT

MODEL = "models/depth.onnx"
EVERY_STAGE = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
STAGES = [name for name, stage in EVERY_STAGE.items() if "foreach" not in stage]


def test_the_run_ends_with_a_model_that_finds_people(trained):
    assert sorted(trained.first_run.stages) == sorted(STAGES)  # DVC orders independent ones
    assert "labelled people have a candidate" in trained.first_run.output
    assert trained.first_run.stdout.endswith(f"Report: {trained / 'reports/report.html'}\n")
    assert (trained / MODEL).read_bytes() == (trained / "data/ungated/depth.onnx").read_bytes()
    lines = trained.run(f"passerby detect {EXAMPLE} --model {MODEL}").stdout.splitlines()
    assert any(json.loads(line)["people"] for line in lines)


def test_a_second_run_does_nothing(trained):
    again = trained.run("dvc repro export")
    assert again.stages == []
    assert "up to date" in again.output


def test_dvc_shows_metrics_and_plots(trained):
    shown = trained.run("dvc metrics show").stdout
    assert "log_average_miss_rate" in shown
    assert "speedup" in shown
    trained.run("dvc plots show")
    assert "miss_rate" in (trained / "dvc_plots/index.html").read_text()


def test_the_runs_show_in_the_users_prefect_server(trained, server):
    def names(kind, **wanted):
        query = json.dumps(wanted).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{server}/{kind}/filter", query, headers)
        with urllib.request.urlopen(request) as answer:
            return {each["name"].replace("-", "_") for each in json.load(answer)}

    completed = {"state": {"type": {"any_": ["COMPLETED"]}}}
    assert names("flows", flow_runs=completed) - {"featurize_2d", "train_2d"} == set(STAGES)
    with_tasks = {"simulate", "featurize", "evaluate"}  # the server records those in its own time
    eventually(lambda: with_tasks <= names("flows", task_runs=completed))


def test_a_changed_gate_reruns_only_what_follows_it(project):
    assert project.run("dvc exp run export -S gate.min_recall=0.2").stages == ["gate", "export"]
    assert project.read("reports/verdicts.json")["verdicts"][0]["limit"] == 0.2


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
    failure = project.run("dvc repro export", check=False)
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

"""`release`, `bundle` and `diff` in a real git and DVC project."""

import shutil
from pathlib import Path

import pytest
from dvc.exceptions import ReproductionError
from PIL import Image
from promotion.projects import BLIND, GOOD, RECORDING, RETRAINED, commit, dvc, git, reproduce, train
from support import EXAMPLE, edit_yaml

from passerby.errors import PasserbyError
from passerby.files import sha256
from passerby.promotion import comparison, releasing, workspace
from passerby.recordings.labels import format_labels
from passerby.release import bundled, making
from passerby.release.folder import open_release
from passerby.release.models import FILES, bundled_models
from passerby.training.parameters import read_parameters

pytestmark = pytest.mark.usefixtures("project")
PARAMETERS = Path("params.yaml")


@pytest.fixture
def refusal(passerby):
    def refused(version="9"):
        tags = git("tag")
        said = passerby("release", version, status=1)
        assert git("tag") == tags
        assert not list(Path("releases").glob(f"*{version}*"))
        return said

    return refused


def append(path, text):
    with Path(path).open("a") as file:
        file.write(text)


def fail_the_gate():
    edit_yaml(PARAMETERS, {"gate.min_recall": 1})
    with pytest.raises(ReproductionError):
        reproduce()


def test_a_first_release_an_update_and_a_worse_model(passerby, refusal, builds, models):
    git("remote", "add", "origin", "https://ann:s3cret@example.org/robots.git")
    passerby("release", "1.0")
    head, first = git("rev-parse", "HEAD"), Path("releases/1.0")
    assert git("rev-parse", "v1.0^{commit}") == head
    names = "SHA256SUMS bom.cdx.json image.tar manifest.json model-card.md params.yaml"
    assert {path.name for path in first.iterdir()} == {*names.split(), *FILES.values()}
    card = (first / "model-card.md").read_text()
    data = Path(f"{RECORDING}.dvc").read_text().split()[3]
    for fact in (head, sha256(first / "depth.onnx"), data, "`https://example.org/robots.git`"):
        assert fact in card
    assert "s3cret" not in card
    assert "for information only" in card

    train(RETRAINED)
    assert "another commit's tag" in passerby("release", "1.0", "--output=again", status=1)
    assert "no worse than release 1.0" in passerby("release", "v1.1")
    old, new = (open_release(Path("releases", version)).image for version in ("1.0", "1.1"))
    assert len(builds) == 1
    assert new.layers[:-1] == old.layers[:-1]
    shipped = bundled_models() | {"depth": (models / f"depth-{RETRAINED}.onnx").read_bytes()}
    assert {Path(name).stem: model for name, model in new.top_files().items()} == shipped
    card = Path("releases/1.1/model-card.md").read_text()
    assert "On the real test recordings" in card
    assert "On the simulated test recordings" in card

    train(BLIND)
    assert "worse than release 1.1 on the real test recordings" in refusal()
    # Neither a tag by hand nor a branch from before the releases gets it through.
    git("tag", "v2")
    assert "worse than release 1.1" in refusal("2")
    assert "worse than release 1.1" in refusal("3")
    git("checkout", "--orphan", "apart")
    commit()
    assert "worse than release 1.1" in refusal()


def test_the_bundled_model_does_not_bar_a_first_release(passerby):
    train(BLIND)
    git("tag", "v1")  # as the tag's workflow finds it
    passerby("release", "1")
    assert "**worse**" in Path("releases/1/model-card.md").read_text()
    assert git("tag") == "v1"


def test_what_is_not_committed_is_refused(refusal):
    for name in ("gate.sh", "params.yaml", "new code.py"):
        append(name, "\n# changed\n")
        assert f"{name}: not committed" in refusal()
        git("add", name)
        assert f"{name}: not committed" in refusal()
        git("reset", "--hard")
    shutil.copytree(EXAMPLE, "data/recordings/new")
    assert "data/recordings/new: has no committed .dvc file" in refusal()
    shutil.rmtree("data/recordings/new")
    append(f"{RECORDING}/labels.csv", "9,,,,,\n")
    assert f"{RECORDING}: not the data that was committed" in refusal()


def test_a_stale_lock_is_refused(refusal):
    edit_yaml(PARAMETERS, {"train.seed": RETRAINED})
    commit()
    assert "dvc.lock: stale for train" in refusal()
    reproduce()
    assert "dvc.lock: not committed" in refusal()
    edit_yaml(Path("dvc.yaml"), {"stages.train-depth.frozen": True})
    commit()
    assert "train-depth (frozen)" in refusal()


def test_fresh_timings_do_not_count(passerby):
    dvc("reproduce", "benchmark-depth", force=True, single_item=True)
    reproduce()
    assert git("status", "--short") == "M dvc.lock"
    passerby("release", "1")


def test_a_model_that_has_not_passed_the_gates_is_refused(refusal, models):
    shutil.copy(models / f"depth-{RETRAINED}.onnx", "models/depth.onnx")
    dvc("commit", "export-depth", force=True)
    commit()
    assert "not the model that was gated" in refusal()
    fail_the_gate()
    commit()
    assert "gate failed: recall is 0.9 and must be at least 1" in refusal()


def test_other_code_than_the_projects_is_refused(refusal, tmp_path):
    edit_yaml(PARAMETERS, {"code": str(tmp_path)})
    commit()
    assert "pins another passerby" in refusal()
    (tmp_path / "__init__.py").touch()
    assert "differs from the passerby in" in refusal()


def test_the_last_model_is_found_by_its_hash_or_else_nothing_is_released(
    passerby, refusal, tmp_path
):
    append(".dvc/config", f"[core]\nremote = store\n['remote \"store\"']\nurl = {tmp_path}/store\n")
    train(RETRAINED)  # the bundled model could be had from the package
    passerby("release", "1")
    dvc("push", "export-depth")
    train(BLIND)
    good = Path("releases/1/depth.onnx").read_bytes()
    stores = (Path("releases"), Path(".dvc/cache"), tmp_path / "store")
    for store in stores:
        assert "worse than release 1" in refusal()
        (copy,) = (p for p in store.rglob("*") if p.is_file() and p.read_bytes() == good)
        copy.unlink()
        shutil.copy("models/depth.onnx", copy)
    assert "v1: its depth model is needed for the comparison" in refusal()
    copy.unlink()
    assert "v1: its depth model is needed for the comparison" in refusal()


def test_a_shallow_clone_cannot_pass_for_a_first_release(refusal):
    Path(".git/shallow").write_text(git("rev-parse", "HEAD") + "\n")
    assert "this clone is shallow" in refusal()


@pytest.mark.parametrize(("module", "step"), [(making, "try_out"), (releasing, "write_release")])
def test_a_failure_leaves_neither_tag_nor_folder(refusal, monkeypatch, module, step):
    def fail(*_):
        raise PasserbyError("no space left")

    monkeypatch.setattr(module, step, fail)
    assert "no space left" in refusal()


def test_a_version_must_make_a_tag_and_a_project_is_needed(refusal, passerby, monkeypatch):
    for version in ("latest", "1..2", "1.lock"):
        assert "Give one such as 1.2.0" in refusal(version)
    monkeypatch.chdir("data")
    assert "is inside a project" in passerby("release", "1", status=1)
    monkeypatch.chdir("../..")
    assert "--bundled" in passerby("release", "1", status=1)


def test_an_image_is_reused_only_for_the_same_code_base_and_platform(
    passerby, builds, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    versions = iter(range(99))

    def is_built(*options):
        before = len(builds)
        passerby("release", next(versions), "--bundled", *options)
        return len(builds) > before

    assert is_built("--base-image=a")
    assert not is_built("--base-image=a")
    assert not is_built()
    assert is_built("--base-image=b")
    assert is_built("--platform=linux/arm64/v8")
    assert is_built("--rebuild")
    monkeypatch.setattr(making, "code_digest", lambda: "1" * 64)
    assert is_built()
    append("releases/6/image.tar", "damage")
    assert is_built()


def test_bundle_takes_only_a_model_that_could_be_released(passerby, models, monkeypatch):
    assert "does not hold passerby's code" in passerby("bundle", status=1)
    shipped = Path("package/bundled/depth.onnx")
    shipped.parent.mkdir(parents=True)
    Path("package/__init__.py").touch()
    shutil.copy(models / f"depth-{GOOD}.onnx", shipped)
    edit_yaml(PARAMETERS, {"code": "package"})
    monkeypatch.setattr(workspace, "_require_running", lambda code: None)
    commit()
    assert "simulation alone" in passerby("bundle", status=1)
    shutil.rmtree(RECORDING)
    Path(f"{RECORDING}.dvc").rename("data/recordings/.keep")
    Path("reports/own_labels.json").write_text("{}")
    assert "not committed" in passerby("bundle", status=1)
    train(BLIND)
    assert "worse than the bundled model" in passerby("bundle", status=1)
    assert git("status", "--short") == ""
    train(RETRAINED)
    passerby("bundle")
    assert sha256(shipped) == sha256(models / f"depth-{RETRAINED}.onnx")


def test_diff_shows_the_change_and_fails_with_the_gate(passerby, tmp_path):
    Path("reports/accuracy.json").write_text('{"recall": 0.85, "own_recall": 0.7}')
    said = passerby("diff", "HEAD", "--plot", tmp_path / "det.png")
    assert "| `recall` | 0.9 | 0.85 | -0.0500 |" in said
    assert "| `own_recall` | none | 0.7 |  |" in said
    assert Image.open(tmp_path / "det.png").format == "PNG"
    assert "no such commit" in passerby("diff", "nowhere", status=1)
    append("gate.sh", "\n")
    assert "these figures are old" in passerby("diff", status=1)
    fail_the_gate()
    assert "| at least 1 | **failed** |" in passerby("diff", status=1)


def test_a_bundled_model_that_was_swapped_is_not_released(passerby, models, monkeypatch):
    shutil.copy(models / f"depth-{GOOD}.onnx", "depth.onnx")
    commit()
    shutil.copy(models / f"depth-{BLIND}.onnx", "depth.onnx")
    monkeypatch.setattr(bundled, "BUNDLED", Path.cwd())
    assert "is not the committed model" in passerby("release", "1", "--bundled", status=1)


def test_simulated_frames_cannot_hide_a_drop_on_real_ones(models, monkeypatch):
    """The simulated ones are labelled as empty, so on them a blind model is the better."""
    test = Path("data/simulated/test")
    for name in ("supermarket", "another"):
        shutil.copytree(EXAMPLE, test / name, dirs_exist_ok=True)
        (test / name / "labels.csv").write_text(format_labels({frame: [] for frame in range(4)}))
    monkeypatch.setattr(comparison, "_RECORDINGS_A_PROCESS", 1)
    blind, good = ((models / f"depth-{seed}.onnx").read_bytes() for seed in (BLIND, GOOD))
    parameters = read_parameters().model_copy(update={"workers": 2})
    (result,) = comparison.compare_models("depth", blind, {"release 1": good}, parameters)
    (false_positives,) = result.changes["simulated"]
    assert false_positives.before > 1 > false_positives.after
    with pytest.raises(PasserbyError, match="on the real test recordings"):
        result.require_no_worse()

"""Whether the project's models are the gated outcome of what is committed."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from passerby.errors import PasserbyError
from passerby.project.code import require_installed_code
from passerby.promotion import store
from passerby.release import git
from passerby.release.building import PACKAGE, code_digest
from passerby.release.making import RELEASES
from passerby.training import layout
from passerby.training.gates import read_json, read_verdicts, require_passed
from passerby.training.layout import TASKS

# They differ on each machine, which is gated on its own timings.
_TIMED = {
    path
    for files in map(layout.of, TASKS)
    for path in (files.timing, files.step_times, files.verdicts, files.report)
}
_NAMES_SHOWN = 3


def gated_models(code: Path, tasks: Sequence[str] = ()) -> dict[str, bytes]:
    """By default, of every task that is trained here."""
    trained = store.tasks_trained_here()
    if untrained := [task for task in tasks if task not in trained]:
        raise PasserbyError(f"{store.LOCK}: names no {untrained[0]} model. Run `dvc repro`.")
    tasks = tasks or trained
    if not tasks:
        raise PasserbyError(
            f"{store.LOCK}: names no model, so nothing is trained here. Run `dvc repro`, or "
            "release passerby's own models with `passerby release VERSION --bundled`."
        )
    for task in tasks:  # first, since a failed gate leaves dvc.lock stale as well
        if layout.of(task).verdicts.exists():
            require_passed(read_verdicts(task), task)
    _require_versioned_recordings()
    require_committed()
    _require_running(code)
    models = {task: _gated_model(task) for task in tasks}
    _require_fresh(tasks)
    return models


def _gated_model(task: str) -> bytes:
    files = layout.of(task)
    model = files.model.read_bytes() if files.model.is_file() else b""
    if hashlib.sha256(model).hexdigest() != read_json(files.verdicts)["model_sha256"]:
        raise PasserbyError(f"{files.model}: is not the model that was gated. Run `dvc repro`.")
    return model


def require_committed() -> None:
    scope = "--", ".", f":(exclude){RELEASES}"
    listed = (
        git.git("diff", "--name-only", "--relative", "-z", "HEAD", *scope),
        git.git("ls-files", "--others", "--exclude-standard", "-z", *scope),
    )
    changed = [name for names in listed for name in names.split("\0") if name]
    if store.LOCK.is_file():
        same = _untimed(store.LOCK.read_bytes()) == _untimed(git.file_at("HEAD", store.LOCK))
        changed = [name for name in changed if name != str(store.LOCK)]
        changed += [] if same else [str(store.LOCK)]
    if changed:
        raise PasserbyError(
            f"{_some(changed)}: not committed, and a release must lead back to a commit. "
            "Commit, restore or git-ignore each."
        )


def own_recordings() -> list[Path]:
    return sorted(path for path in layout.OWN_RECORDINGS.glob("[!.]*") if path.is_dir())


def pointer_of(recording: Path) -> Path:
    return recording.with_name(f"{recording.name}.dvc")


def _untimed(lock: bytes | None) -> dict[str, Any]:
    stages = store.lock_stages(lock)
    for stage in stages.values():
        for entry in (*stage.get("deps", ()), *stage.get("outs", ())):
            if Path(entry["path"]) in _TIMED:
                entry.update(md5=None, size=None)
    return stages


def _require_versioned_recordings() -> None:
    for recording in own_recordings():
        if git.file_at("HEAD", pointer_of(recording)) is None:
            raise PasserbyError(
                f"{recording}: has no committed .dvc file. Run `dvc add` on it and `dvc repro`, "
                "and commit."
            )


def _require_running(code: Path) -> None:
    """The image is built from the code that is running, so the commit must stand for that."""
    is_another_copy = (code / "__init__.py").is_file() and not code.samefile(PACKAGE)
    if is_another_copy and code_digest(code) != code_digest():
        raise PasserbyError(
            f"{code}: differs from the passerby in {PACKAGE}. Run the one in this project's .venv."
        )
    require_installed_code(code)


def _require_fresh(tasks: Sequence[str]) -> None:
    stale = store.stale(tasks)
    if data := [name.removesuffix(".dvc") for name in stale if name.endswith(".dvc")]:
        raise PasserbyError(
            f"{_some(data)}: not the data that was committed. Run `dvc repro` and commit, "
            "or `dvc pull` to get that data back."
        )
    if stale:
        raise PasserbyError(f"{store.LOCK}: stale for {_some(stale)}. Run `dvc repro`, and commit.")


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")

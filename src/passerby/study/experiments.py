"""Running the experiments that are not done yet, and keeping what each gives."""

import fcntl
import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256
from passerby.settings import read_yaml
from passerby.study import bench
from passerby.study.figures import write_results
from passerby.study.plan import PLAN, Plan
from passerby.training import layout
from passerby.training.parameters import Parameters

RESULTS = Path("reports/study")
_FINGERPRINT = "inputs.sha256"
_KEPT = (
    layout.DEPTH.ungated_model,
    layout.DEPTH.accuracy,
    layout.DEPTH.det_curve,
    layout.DEPTH.timing,
    layout.DEPTH.step_times,
)
_NOT_READ = {"code", "workers", "simulate", "validation", "own", "detectors", "gate"}
_NOT_READ |= {"laser", "places"}


def run_study(base: Parameters, server: Callable[[], AbstractContextManager[None]]) -> str:
    """`server` is entered only if there is something to run. Returns the table, in Markdown."""
    plan = read_yaml(PLAN, Plan)
    parameters = {name: plan.parameters(name, base) for name in plan.experiments}
    with _alone():
        if pending := _pending(plan, parameters):
            project = bench.Bench(base.code)
            with server():
                for number, (name, fingerprint) in enumerate(pending.items(), 1):
                    print(f"\nExperiment {number} of {len(pending)}: {name}", flush=True)
                    trains = plan.experiments[name].trains
                    project.run(name, trains, plan.changes(name))
                    _keep(RESULTS / name, trains, fingerprint)
        titles = {name: experiment.title for name, experiment in plan.experiments.items()}
        return write_results(RESULTS, titles, next(iter(parameters.values())).protocol.fppi)


@contextmanager
def _alone() -> Iterator[None]:
    with PLAN.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PasserbyError("another study is running here. Wait for it to end.") from None
        yield


def _pending(plan: Plan, parameters: dict[str, Parameters]) -> dict[str, str]:
    """The experiments whose results are missing or from other inputs, with their inputs' hash."""
    digest, pending = cache(_digest), {}
    for name, own in parameters.items():
        trains = plan.experiments[name].trains
        read = [
            own.model_dump(exclude=_NOT_READ),
            own.chosen.model_dump(),
            bench.stages(trains),
            [digest(path) for path in bench.inputs(trains, own.code)],
        ]
        fingerprint = hashlib.sha256(json.dumps(read, sort_keys=True).encode()).hexdigest()
        record = RESULTS / name / _FINGERPRINT
        whole = all(record.with_name(path.name).exists() for path in (*_KEPT, record))
        if not whole or record.read_text() != fingerprint:
            pending[name] = fingerprint
    return pending


def _digest(path: Path) -> str:
    if not path.exists():
        raise PasserbyError(f"{path}: missing, and the study needs it. Run `dvc repro` first.")
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return sha256(
        *(file for file in files if file.is_file() and file.suffix not in (".pyc", ".so"))
    )


def _keep(folder: Path, trains: bool, fingerprint: str) -> None:
    with atomically(folder) as partial:
        partial.mkdir()
        for path in (*_KEPT, layout.DEPTH.training) if trains else _KEPT:
            shutil.copyfile(bench.FOLDER / path, partial / path.name)
        (partial / _FINGERPRINT).write_text(fingerprint)

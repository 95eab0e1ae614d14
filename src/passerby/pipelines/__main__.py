"""`python -m passerby.pipelines STAGE [TASK]` runs one stage, by default depth's. `repro [TASK...]`
mends what a crash left, runs DVC and prints the figures. `study [TASK...]` runs the experiments."""

import argparse
import errno
import gc
import json
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from passerby.errors import PasserbyError
from passerby.project.credentials import keep_credentials_out_of_git
from passerby.training import layout
from passerby.training.parts import part

if TYPE_CHECKING:
    from passerby.training.parameters import Parameters

STAGES = (
    *("simulate", "validate", "featurize", "validate_own", "featurize_own"),
    *("train", "evaluate", "benchmark", "gate", "export"),
)
_OTHER_IN_2D = ("featurize", "train")  # the other flows serve every task
_STUDIED = ("depth", "laser")


def _arguments() -> tuple[str, list[str]]:
    parser = argparse.ArgumentParser(prog="python -m passerby.pipelines", description=__doc__)
    parser.add_argument("stage", choices=[*STAGES, "repro", "study"])
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=", ".join(layout.TASKS))
    options = parser.parse_args()
    tasks = list(dict.fromkeys(" ".join(options.tasks).lower().replace(",", " ").split()))
    known = _STUDIED if options.stage == "study" else layout.TASKS
    if unknown := [task for task in tasks if task not in known]:
        parser.error(f"{options.stage} has no task {unknown[0]!r}. Give {' or '.join(known)}.")
    if options.stage in STAGES and len(tasks) > 1:
        parser.error("a stage runs for one task. Give one.")
    return options.stage, tasks


def main() -> int:
    started = time.monotonic()
    stage, tasks = _arguments()
    try:  # libraries are imported from here on, so that a missing one is named
        from passerby.project.code import require_installed_code
        from passerby.training.parameters import read_parameters

        parameters = read_parameters()
        require_installed_code(Path(parameters.code))
        keep_credentials_out_of_git()
        if stage == "repro":
            return _reproduce(tasks)
        if stage == "study":
            return _study(tasks or _STUDIED, parameters)
        task = tasks[0] if tasks else "depth"
        _run_stage(stage, task, parameters)
        _record_time(stage, task, time.monotonic() - started)
    except ModuleNotFoundError as error:
        message = (
            f"{sys.executable} lacks {error.name}, which training needs. Activate the project's "
            "environment, or run `pip install --no-deps -r requirements.txt`."
        )
    except (PasserbyError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = f"{Path.cwd()}: {error.strerror}. Make room, and run again."
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    print(message, file=sys.stderr)
    return 1


def _run_stage(name: str, task: str, parameters: "Parameters") -> None:
    from passerby.pipelines.server import prefect_server

    with prefect_server():
        gc.disable()  # it would search the libraries for garbage again and again, as they load
        from passerby.pipelines.runtime import run_flow

        name += "_2d" if task != "depth" and name in _OTHER_IN_2D else ""
        module = import_module(f"passerby.pipelines.{name}")
        for needed in getattr(module, "PARTS", ()):
            part(task, needed)  # before the workers are forked, so that they have it too
        gc.freeze()
        gc.enable()
        run_flow(getattr(module, name), task, parameters)


def _record_time(stage: str, task: str, seconds: float) -> None:
    """For `make bench`. The memory is that of the stage's largest process."""
    processes = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak_mb = max(resource.getrusage(each).ru_maxrss for each in processes) * 1024 / 1e6
    layout.STAGE_TIMES.mkdir(parents=True, exist_ok=True)
    figures = json.dumps({"seconds": seconds, "peak_mb": peak_mb})
    (layout.STAGE_TIMES / f"{task}-{stage}.json").write_text(figures)


def _reproduce(tasks: Sequence[str]) -> int:
    from passerby.pipelines.recovery import set_aside_torn_files
    from passerby.project.versioning import track
    from passerby.training.gates import read_verdicts

    for recording in set_aside_torn_files():
        track(recording)
    targets = [layout.of(task).last_stage for task in tasks]
    if status := subprocess.call([sys.executable, "-m", "dvc", "repro", *targets]):
        return status
    for task in tasks or layout.TASKS:
        print(f"\n{task}, on test recordings that are simulated unless a figure is named own:")
        for verdict in read_verdicts(task):
            print(f"  {verdict.figure:24}{verdict.value:8g}   ({verdict.bound} {verdict.limit:g})")
        files = layout.of(task)
        print(f"Model:  {files.model.absolute()}\nReport: {files.report.absolute()}")
    return 0


def _study(tasks: Sequence[str], parameters: "Parameters") -> int:
    if "depth" in tasks:
        from passerby.pipelines.server import prefect_server
        from passerby.study.experiments import RESULTS, run_study

        table = run_study(parameters, prefect_server)
        print(f"\n{table}\nFigures and models: {RESULTS.absolute()}")
    if "laser" in tasks:
        from passerby.study.laser import run_laser_study

        print(f"\n{run_laser_study(parameters.laser)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

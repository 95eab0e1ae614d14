"""`python -m passerby.pipelines STAGE` runs one stage; `repro` mends what a crash left, runs DVC
and prints the figures; `study` runs the experiments in `study.yaml`."""

import argparse
import errno
import gc
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from passerby.errors import PasserbyError
from passerby.project.code import require_installed_code
from passerby.project.credentials import keep_credentials_out_of_git
from passerby.training import layout

if TYPE_CHECKING:
    from passerby.training.parameters import Parameters

STAGES = (
    *("simulate", "validate", "featurize", "validate_own", "featurize_own"),
    *("train", "evaluate", "benchmark", "gate", "export"),
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m passerby.pipelines", description=__doc__)
    parser.add_argument("stage", choices=[*STAGES, "repro", "study"])
    stage = parser.parse_args().stage
    try:  # libraries are imported from here on, so that a missing one is named
        from passerby.training.parameters import read_parameters

        parameters = read_parameters()
        require_installed_code(Path(parameters.code))
        keep_credentials_out_of_git()
        if stage == "repro":
            return _reproduce()
        if stage == "study":
            return _study(parameters)
        _run_stage(stage, parameters)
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


def _run_stage(name: str, parameters: "Parameters") -> None:
    from passerby.pipelines.server import prefect_server

    with prefect_server():
        gc.disable()  # it would search the libraries for garbage again and again, as they load
        from passerby.pipelines.runtime import run_flow

        stage = getattr(import_module(f"passerby.pipelines.{name}"), name)
        gc.freeze()
        gc.enable()
        run_flow(stage, parameters)


def _reproduce() -> int:
    from passerby.pipelines.recovery import set_aside_torn_files
    from passerby.project.versioning import track
    from passerby.training.gates import read_verdicts

    for recording in set_aside_torn_files():
        track(recording)
    if status := subprocess.call([sys.executable, "-m", "dvc", "repro"]):
        return status
    print("\nOn the test recordings, which are simulated unless a figure is named own:")
    for verdict in read_verdicts("depth"):
        print(f"  {verdict.figure:24}{verdict.value:8g}   ({verdict.bound} {verdict.limit:g})")
    print(f"Model:  {layout.DEPTH.model.absolute()}\nReport: {layout.DEPTH.report.absolute()}")
    return 0


def _study(parameters: "Parameters") -> int:
    from passerby.pipelines.server import prefect_server
    from passerby.study.experiments import RESULTS, run_study

    print(f"\n{run_study(parameters, prefect_server)}\nFigures and models: {RESULTS.absolute()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

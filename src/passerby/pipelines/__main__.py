"""`python -m passerby.pipelines STAGE` runs one stage; `repro` runs DVC and prints the figures;
`study` runs the experiments in `study.yaml`."""

import argparse
import subprocess
import sys
from importlib import import_module

from passerby.errors import PasserbyError
from passerby.training import layout
from passerby.training.gates import read_verdicts
from passerby.training.parameters import Parameters, read_parameters

STAGES = (
    *("simulate", "validate", "featurize", "validate_own", "featurize_own"),
    *("train", "evaluate", "benchmark", "gate", "export"),
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m passerby.pipelines", description=__doc__)
    parser.add_argument("stage", choices=[*STAGES, "repro", "study"])
    stage = parser.parse_args().stage
    try:
        parameters = read_parameters()
        from passerby.pipelines.runtime import run_flow

        if stage == "repro":
            return _reproduce()
        if stage == "study":
            return _study(parameters)
        run_flow(getattr(import_module(f"passerby.pipelines.{stage}"), stage), parameters)
    except (PasserbyError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _reproduce() -> int:
    from passerby.pipelines.runtime import prefect_server

    with prefect_server():  # one for all stages, which spares each its start
        if status := subprocess.call([sys.executable, "-m", "dvc", "repro"]):
            return status
    print("\nOn the simulated test recordings:")
    for verdict in read_verdicts():
        print(f"  {verdict.figure:24}{verdict.value:8g}   ({verdict.bound} {verdict.limit:g})")
    print(f"Model:  {layout.MODEL.absolute()}\nReport: {layout.REPORT.absolute()}")
    return 0


def _study(parameters: Parameters) -> int:
    from passerby.pipelines.runtime import prefect_server
    from passerby.study.experiments import RESULTS, run_study

    print(f"\n{run_study(parameters, prefect_server)}\nFigures and models: {RESULTS.absolute()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""The schema of `study.yaml`, and the parameters that each experiment ends up with."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from passerby.errors import PasserbyError
from passerby.settings import Settings, parse
from passerby.training.parameters import Parameters

PLAN = Path("study.yaml")

Scalar = bool | int | float | str | None
Changes = dict[str, Scalar | list[Scalar]]  # by dotted key, as `dvc exp run -S` takes them
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]  # of a folder and of a git ref


class Experiment(Settings):
    """Unless it `trains`, it measures the workspace's model."""

    title: str
    trains: bool = True
    changes: Changes = Field(default_factory=dict)


class HandTuned(Settings):
    """The slides' thresholds for a leg."""

    jump_m: float
    width_m: tuple[float, float]
    min_points: int
    max_deviation_m: float
    min_motion_m: float


class LaserPlan(Settings):
    recordings: PositiveInt  # of each kind of place, to train on and as many to test on
    scans: PositiveInt
    hand_tuned: HandTuned


class Plan(Settings):
    laser: LaserPlan | None = None
    measuring: Changes
    training: Changes
    experiments: dict[Name, Experiment] = Field(min_length=1)

    def changes(self, name: str) -> Changes:
        experiment = self.experiments[name]
        return self.measuring | (self.training if experiment.trains else {}) | experiment.changes

    def parameters(self, name: str, base: Parameters) -> Parameters:
        """Raises where DVC or a stage would, so that a typo shows before the first experiment."""
        content, source = base.model_dump(by_alias=True), f"{PLAN}, experiment {name}"
        for key, value in self.changes(name).items():
            *parents, last = key.split(".")
            section: Any = content
            for parent in parents:
                section = section.get(parent) if isinstance(section, dict) else None
            if not isinstance(section, dict) or last not in section:
                raise PasserbyError(f"{source}: params.yaml has no {key}. Check its spelling.")
            section[last] = value
        return parse(content, Parameters, source)

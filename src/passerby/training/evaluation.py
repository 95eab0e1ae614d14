"""A depth model's figures on the test recordings, and pictures of its worst mistakes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

from passerby.depth.detector import Detector
from passerby.pictures.depth import Painter
from passerby.recordings.labels import POSTURES
from passerby.recordings.opening import open_recording
from passerby.training.matching import FanOut, Outcome, judge_model
from passerby.training.parameters import EvaluateSettings, Parameters
from passerby.training.people_evaluation import PeopleEvaluation, bins, confusion, share


class Evaluation(PeopleEvaluation):
    OWN_FIGURES = ("recall", "log_average_miss_rate", "default_recall", "default_fppi")

    def __init__(
        self, model: Path, outcome: Outcome, fppi: float, settings: EvaluateSettings
    ) -> None:
        super().__init__(model, outcome, fppi, settings.pictures)
        self._settings = settings
        self._reasonable = self._people[~(self._people.occlusion > settings.reasonable_occlusion)]

    def figures(self) -> dict[str, float | None]:
        reasonable = self._reasonable
        found = reasonable[reasonable.found]
        standing, squatting = (found[found.posture == name] for name in POSTURES[:2])
        return super().figures() | {
            "reasonable_recall": share(reasonable.found),
            "far_recall": share(reasonable.found[reasonable.range.between(*self._settings.far_m)]),
            "squatting_recall": share(reasonable.found[reasonable.posture == "squatting"]),
            "standing_accuracy": share(standing.said == "standing"),
            "squatting_accuracy": share(squatting.said == "squatting"),
        }

    def _tables(self) -> dict[str, Any]:
        people, settings = self._people, self._settings
        upright = people.height.where(people.posture == "standing")
        groupings = {
            "Range, m": bins(people.range, settings.range_edges_m),
            "Hidden share": bins(people.occlusion, settings.occlusion_edges),
            "Posture": pd.Categorical(people.posture, POSTURES),
            "Standing height, m": bins(upright, settings.height_edges_m),
        }
        found = self._reasonable[self._reasonable.found]
        return {
            "groups": {title: self._recall_by(grouping) for title, grouping in groupings.items()},
            "confusion": confusion(found.posture, found.said, POSTURES),
        }

    def _recalls(self, group: pd.DataFrame) -> dict[str, float | None]:
        reasonable = group.found[group.index.isin(self._reasonable.index)]
        return super()._recalls(group) | {"reasonable_recall": share(reasonable)}

    def _picture(self, mistake: Any, min_score: float) -> Image.Image:
        recording = open_recording(Path(mistake.recording))
        depth = recording.frame(mistake.frame).depth
        people = Detector(recording.camera, self._model, min_score)(depth)
        mark = mistake.x, mistake.y, mistake.height
        return Painter(recording.camera)(depth, people, f"frame {mistake.frame}", [mark])


def evaluate(
    model: Path, recordings: Sequence[Path], parameters: Parameters, fan_out: FanOut
) -> Evaluation:
    outcome = judge_model(model, recordings, parameters.protocol, fan_out)
    return Evaluation(model, outcome, parameters.protocol.fppi, parameters.evaluate)

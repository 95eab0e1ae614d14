"""A laser model's figures on the test recordings, and pictures of its worst mistakes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from passerby.laser.detector import LaserDetector
from passerby.pictures.scans import ScanPainter
from passerby.recordings.scans import ScanRecording
from passerby.training.laser.parameters import LaserEvaluateSettings
from passerby.training.matching import FanOut, Outcome, judge_model
from passerby.training.parameters import Parameters
from passerby.training.people_evaluation import PeopleEvaluation, bins


class LaserEvaluation(PeopleEvaluation):
    OWN_FIGURES = ("average_precision", "recall", "default_recall", "default_fppi")

    def __init__(
        self, model: Path, outcome: Outcome, fppi: float, settings: LaserEvaluateSettings
    ) -> None:
        super().__init__(model, outcome, fppi, settings.pictures)
        self._range_edges_m = settings.range_edges_m

    def figures(self) -> dict[str, float | None]:
        precision = round(self._outcome.average_precision(), 4) if len(self._people) else None
        return {"average_precision": precision} | super().figures()

    def _tables(self) -> dict[str, Any]:
        by_range = self._recall_by(bins(self._people.range, self._range_edges_m))
        return {"groups": {"Range, m": by_range}}

    def _picture(self, mistake: Any, min_score: float) -> Image.Image:
        detect = LaserDetector(model=self._model, min_score=min_score)
        for scan in ScanRecording(Path(mistake.recording)):
            people = detect(scan)  # each scan's depend on those before it
            if scan.number == mistake.frame:
                break
        return ScanPainter()(scan, people, f"frame {scan.number}", [(mistake.x, mistake.y)])


def evaluate(
    model: Path, recordings: Sequence[Path], parameters: Parameters, fan_out: FanOut
) -> LaserEvaluation:
    outcome = judge_model(model, recordings, parameters.protocol, fan_out)
    return LaserEvaluation(model, outcome, parameters.protocol.fppi, parameters.laser.evaluate)

"""A model's figures on the test recordings, and pictures of its worst mistakes."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from passerby.depth.detector import Detector
from passerby.files import sha256, write_json
from passerby.model import Model
from passerby.pictures.depth import Painter
from passerby.recordings.labels import POSTURES
from passerby.recordings.opening import open_recording
from passerby.training.matching import Outcome
from passerby.training.parameters import EvaluateSettings

_OWN_FIGURES = ("recall", "log_average_miss_rate", "default_recall", "default_fppi")


class Evaluation:
    """Recall is at `fppi` false positives per image, unless it is called default."""

    def __init__(
        self, model: Path, outcome: Outcome, fppi: float, settings: EvaluateSettings
    ) -> None:
        self._model, self._outcome, self._settings = model, outcome, settings
        self._default_threshold = Model(model, "depth").metadata.threshold
        self._threshold = outcome.threshold_at(fppi)
        people = outcome.people
        self._people = people.assign(
            found=people.score >= self._threshold, range=np.hypot(people.x, people.y)
        )
        self._reasonable = self._people[~(people.occlusion > settings.reasonable_occlusion)]

    def figures(self) -> dict[str, float | None]:
        """A figure is None where the test recordings have nobody to measure it on."""
        reasonable = self._reasonable
        found = reasonable[reasonable.found]
        standing, squatting = (found[found.posture == name] for name in POSTURES[:2])
        miss_rate = self._outcome.log_average_miss_rate()
        return {
            "recall": _share(self._people.found),
            "reasonable_recall": _share(reasonable.found),
            "far_recall": _share(reasonable.found[reasonable.range.between(*self._settings.far_m)]),
            "squatting_recall": _share(reasonable.found[reasonable.posture == "squatting"]),
            "log_average_miss_rate": round(miss_rate, 4) if len(self._people) else None,
            "default_recall": _share(self._people.score >= self._default_threshold),
            "default_fppi": round(self._outcome.fppi(self._default_threshold), 4),
            "standing_accuracy": _share(standing.said == "standing"),
            "squatting_accuracy": _share(squatting.said == "squatting"),
        }

    def own_figures(self) -> dict[str, float | None]:
        """Those that a few hundred of the user's frames can measure."""
        figures = self.figures()
        return {f"own_{name}": figures[name] for name in _OWN_FIGURES}

    def det_curve(self) -> pd.DataFrame:
        fppi = np.logspace(-2.5, 0.5, 61)
        return pd.DataFrame({"fppi": fppi, "miss_rate": self._outcome.miss_rates(fppi)}).round(4)

    def write_details(self, folder: Path) -> None:
        folder.mkdir()
        found = self._reasonable[self._reasonable.found]
        confusion = pd.crosstab(found.posture, found.said)
        confusion = confusion.reindex(index=POSTURES, columns=POSTURES, fill_value=0)
        # The worst miss is the most visible person with the lowest score.
        misses = self._people[~self._people.found]
        misses = misses.iloc[np.argsort(misses.occlusion.fillna(0) + misses.score.clip(lower=0))]
        false = self._outcome.false.sort_values("score", ascending=False, kind="stable")
        details = {
            "model_sha256": sha256(self._model),
            "frames": self._outcome.frames,
            "people": len(self._people),
            "groups": self._groups(),
            "confusion": confusion.to_dict("index"),
            "misses": self._draw(misses, folder, "miss"),
            "false_positives": self._draw(false[false.score >= self._threshold], folder, "false"),
        }
        write_json(folder / "details.json", details)

    def _groups(self) -> dict[str, list[dict[str, Any]]]:
        people, settings = self._people, self._settings
        upright = people.height.where(people.posture == "standing")
        groupings = {
            "Range, m": _bins(people.range, settings.range_edges_m),
            "Hidden share": _bins(people.occlusion, settings.occlusion_edges),
            "Posture": pd.Categorical(people.posture, POSTURES),
            "Standing height, m": _bins(upright, settings.height_edges_m),
        }
        return {
            title: [
                {
                    "group": name,
                    "people": len(group),
                    "recall": _share(group.found),
                    "reasonable_recall": _share(
                        group.found[group.index.isin(self._reasonable.index)]
                    ),
                }
                for name, group in people.groupby(grouping, observed=False)
            ]
            for title, grouping in groupings.items()
        }

    def _draw(self, mistakes: pd.DataFrame, folder: Path, kind: str) -> list[dict[str, str]]:
        pictures = []
        for number, mistake in enumerate(mistakes.head(self._settings.pictures).itertuples()):
            recording = open_recording(Path(mistake.recording))
            depth = recording.frame(mistake.frame).depth
            people = Detector(recording.camera, self._model, min(self._threshold, 1))(depth)
            mark = mistake.x, mistake.y, mistake.height
            picture = Painter(recording.camera)(depth, people, f"frame {mistake.frame}", [mark])
            picture.save(folder / f"{kind}-{number}.webp", quality=85)
            score = f"score {mistake.score:.2f}" if mistake.score >= 0 else "no detection"
            caption = f"{recording.path.name}, {np.hypot(mistake.x, mistake.y):.1f} m away, {score}"
            pictures.append({"file": f"{kind}-{number}.webp", "caption": caption})
        return pictures


def _share(flags: pd.Series) -> float | None:
    return round(float(flags.mean()), 4) if len(flags) else None


def _bins(values: pd.Series, edges: Sequence[float]) -> pd.Series:
    names = [f"{low:g} to {high:g}" for low, high in pairwise(edges)]
    return pd.cut(values, edges, labels=names, include_lowest=True)

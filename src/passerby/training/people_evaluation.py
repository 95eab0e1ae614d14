"""A people detector's figures and worst mistakes, whatever its sensor."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from PIL import Image

from passerby.files import sha256, write_json
from passerby.model import Model
from passerby.training.matching import Outcome


class PeopleEvaluation(ABC):
    """Recall is at `fppi` false positives per image, unless it is called default."""

    OWN_FIGURES: ClassVar[tuple[str, ...]]  # those that a few hundred frames can measure

    def __init__(self, model: Path, outcome: Outcome, fppi: float, pictures: int) -> None:
        self._model, self._outcome, self._pictures = model, outcome, pictures
        self._default_threshold = Model(model).metadata.threshold
        self._threshold = outcome.threshold_at(fppi)
        people = outcome.people
        self._people = people.assign(
            found=people.score >= self._threshold, range=np.hypot(people.x, people.y)
        )

    def figures(self) -> dict[str, float | None]:
        """A figure is None where the test recordings have nobody to measure it on."""
        miss_rate = self._outcome.log_average_miss_rate()
        return {
            "recall": share(self._people.found),
            "log_average_miss_rate": round(miss_rate, 4) if len(self._people) else None,
            "default_recall": share(self._people.score >= self._default_threshold),
            "default_fppi": round(self._outcome.fppi(self._default_threshold), 4),
        }

    def plot(self) -> pd.DataFrame:
        """The DET curve."""
        fppi = np.logspace(-2.5, 0.5, 61)
        return pd.DataFrame({"fppi": fppi, "miss_rate": self._outcome.miss_rates(fppi)}).round(4)

    def write_details(self, folder: Path) -> None:
        folder.mkdir()
        # The worst miss is the most visible person with the lowest score.
        misses = self._people[~self._people.found]
        misses = misses.iloc[np.argsort(misses.occlusion.fillna(0) + misses.score.clip(lower=0))]
        false = self._outcome.false.sort_values("score", ascending=False, kind="stable")
        false = false[false.score >= self._threshold]
        details = {
            "model_sha256": sha256(self._model),
            "frames": self._outcome.frames,
            "people": len(self._people),
            "pictures": {
                "worst misses": self._draw(misses, folder, "miss"),
                "worst false positives": self._draw(false, folder, "false"),
            },
        }
        write_json(folder / "details.json", details | self._tables())

    @abstractmethod
    def _tables(self) -> dict[str, Any]:
        """The report's `groups`, and perhaps its `confusion`."""

    @abstractmethod
    def _picture(self, mistake: Any, min_score: float) -> Image.Image:
        """`mistake` is a row of the outcome's."""

    def _recall_by(self, grouping: Any) -> list[dict[str, Any]]:
        groups = self._people.groupby(grouping, observed=False)
        return [
            {"group": name, "count": len(group), **self._recalls(group)} for name, group in groups
        ]

    def _recalls(self, group: pd.DataFrame) -> dict[str, float | None]:
        return {"recall": share(group.found)}

    def _draw(self, mistakes: pd.DataFrame, folder: Path, kind: str) -> list[dict[str, str]]:
        pictures = []
        for number, mistake in enumerate(mistakes.head(self._pictures).itertuples()):
            file = f"{kind}-{number}.webp"
            self._picture(mistake, min(self._threshold, 1)).save(folder / file, quality=85)
            score = f"score {mistake.score:.2f}" if mistake.score >= 0 else "no detection"
            name, away = Path(mistake.recording).name, np.hypot(mistake.x, mistake.y)
            pictures.append({"file": file, "caption": f"{name}, {away:.1f} m away, {score}"})
        return pictures


def share(flags: pd.Series) -> float | None:
    return round(float(flags.mean()), 4) if len(flags) else None


def bins(values: pd.Series, edges: Sequence[float]) -> pd.Series:
    names = [f"{low:g} to {high:g}" for low, high in pairwise(edges)]
    return pd.cut(values, edges, labels=names, include_lowest=True)


def confusion(labelled: pd.Series, said: pd.Series, names: Sequence[str]) -> Any:
    table = pd.crosstab(labelled, said).reindex(index=names, columns=names, fill_value=0)
    return table.to_dict("index")

"""A place model's figures on the test maps, and pictures of the worst."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from passerby.files import sha256, write_json
from passerby.pictures.maps import draw_places
from passerby.places.labeller import PlaceLabeller
from passerby.places.survey import MapScanner, label_map
from passerby.recordings.maps import PLACES
from passerby.recordings.painting import open_painted
from passerby.training.matching import FanOut
from passerby.training.parameters import Parameters
from passerby.training.people_evaluation import confusion, share
from passerby.training.places.parameters import PlaceEvaluateSettings


def judge_places(
    model: Path, recordings: Sequence[Path], settings: PlaceEvaluateSettings, fan_out: FanOut
) -> pd.DataFrame:
    """A row for each test cell that is drawn, which are the same for every model."""
    judge = partial(_judge_map, model=model, count=settings.cells)
    return pd.concat(fan_out(judge, recordings, "label"), ignore_index=True)


def _judge_map(path: Path, model: Path, count: int) -> pd.DataFrame:
    painted, labeller = open_painted(path), PlaceLabeller(model=model)
    places = painted.part("test")
    cells = np.argwhere(places)
    drawn = np.random.default_rng(0).choice(len(cells), min(count, len(cells)), replace=False)
    cells = cells[np.sort(drawn)]
    chances = labeller.chances(MapScanner(painted.grid, labeller.settings.max_range_m)(cells))
    columns = {
        "recording": str(path),
        "row": cells[:, 0],
        "column": cells[:, 1],
        "place": np.array(PLACES)[places[*cells.T] - 1],
        "said": np.array(labeller.names)[chances.argmax(axis=1)],
    }
    return pd.DataFrame(columns)


class PlaceEvaluation:
    OWN_FIGURES = ("accuracy", "mean_class_recall")

    def __init__(self, model: Path, cells: pd.DataFrame, pictures: int) -> None:
        self._model, self._pictures = model, pictures
        self._cells = cells.assign(right=cells.place == cells.said)

    def figures(self) -> dict[str, float | None]:
        """The mean is over the places that the test maps have."""
        recalls = self._cells.groupby("place").right.mean()
        return {"accuracy": share(self._cells.right), "mean_class_recall": share(recalls)}

    def plot(self) -> pd.DataFrame:
        """Each place's recall."""
        return pd.DataFrame(self._recalls()).rename(columns={"group": "place", "count": "cells"})

    def write_details(self, folder: Path) -> None:
        folder.mkdir()
        accuracies = self._cells.groupby("recording").right.mean().sort_values(kind="stable")
        pictures = []
        for recording, accuracy in accuracies.head(self._pictures).items():
            pictures += self._draw(recording, accuracy, folder)
        details = {
            "model_sha256": sha256(self._model),
            "maps": len(accuracies),
            "cells": len(self._cells),
            "groups": {"Place": self._recalls()},
            "confusion": confusion(self._cells.place, self._cells.said, PLACES),
            "pictures": {"worst maps": pictures},
        }
        write_json(folder / "details.json", details)

    def _recalls(self) -> list[dict[str, Any]]:
        groups = {name: self._cells.right[self._cells.place == name] for name in PLACES}
        return [
            {"group": name, "count": len(right), "recall": share(right)}
            for name, right in groups.items()
        ]

    def _draw(self, recording: str, accuracy: float, folder: Path) -> list[dict[str, str]]:
        """The test cells as they are painted, and as the model labels them."""
        painted = open_painted(Path(recording))
        truth, name = painted.part("test"), painted.path.name
        said = label_map(painted.grid, PlaceLabeller(model=self._model)) * (truth > 0)
        pictures = []
        for kind, places, caption in (
            ("truth", truth, f"{name}, as it should be"),
            ("said", said, f"{name}, by the model: {accuracy:.1%} right"),
        ):
            file = f"{name}-{kind}.webp"
            draw_places(painted.grid, places).save(folder / file, quality=85)
            pictures.append({"file": file, "caption": caption})
        return pictures


def evaluate(
    model: Path, recordings: Sequence[Path], parameters: Parameters, fan_out: FanOut
) -> PlaceEvaluation:
    settings = parameters.places.evaluate
    cells = judge_places(model, recordings, settings, fan_out)
    return PlaceEvaluation(model, cells, settings.pictures)

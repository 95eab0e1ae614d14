"""The samples of the user's recordings: made once for each, and weighed against simulated ones."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import passerby
from passerby.files import sha256
from passerby.training import layout
from passerby.training.parameters import OwnSettings, Parameters
from passerby.training.samples import Samples, featurize

_CODE = ("alternatives", "depth", "recordings", "sensors")
_BLOCK = 100  # candidates, which is a few frames


def keep_current(parameters: Parameters) -> list[tuple[Path, Path]]:
    """Removes outdated features. Returns each recording that has none, with the folder for them.

    That folder is named by all that shapes the features, so one that exists is right.
    """
    package = Path(passerby.__file__).parent
    code = [file for name in _CODE for file in sorted((package / name).rglob("*.py"))]
    method = sha256(*code, package / "training/samples.py")
    method += parameters.chosen.depth.model_dump_json() + parameters.featurize.model_dump_json()
    folders = {
        path: layout.DEPTH.own_features / _digest(path, method)
        for path in layout.DEPTH.own_recordings("train")
    }
    layout.DEPTH.own_features.mkdir(parents=True, exist_ok=True)
    for outdated in set(layout.DEPTH.own_features.iterdir()) - set(folders.values()):
        shutil.rmtree(outdated)
    return [(path, folder) for path, folder in folders.items() if not any(folder.glob("*.npz"))]


def _digest(recording: Path, method: str) -> str:
    images = sorted(recording.glob("depth/[!.]*"))
    content = sha256(recording / "camera.yaml", recording / "labels.csv", *images)
    names = [recording.name, *(image.name for image in images)]
    return hashlib.sha256(repr((method, content, names)).encode()).hexdigest()[:24]


def featurize_one(parameters: Parameters, job: tuple[Path, Path]) -> None:
    featurize(*job, parameters.chosen.depth, parameters.featurize)


def feature_files() -> list[Path]:
    return sorted(layout.DEPTH.own_features.glob("*/*.npz"), key=lambda file: file.name)


def held_out(samples: Samples, every: int) -> NDArray[np.bool_]:
    """One block of frames in `every`: a whole recording may be too much to spare."""
    return np.asarray(np.arange(len(samples)) // _BLOCK % every == every - 1)


def weight(simulated: int, own: int, settings: OwnSettings) -> float:
    """How many times each of the user's samples counts."""
    wanted = settings.share / (1 - settings.share) * simulated / own if own else 0
    return min(wanted, settings.max_weight)


def mix(simulated: Samples, own: Samples, weight: float) -> tuple[Samples, NDArray[np.floating]]:
    """All the samples, and how many times each counts."""
    return Samples.join([simulated, own]), np.repeat([1, weight], [len(simulated), len(own)])

"""The samples of the user's recordings: made once for each, and weighed against simulated ones."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import passerby
from passerby.files import sha256
from passerby.training import layout
from passerby.training.contents import content_digest
from passerby.training.parameters import OwnSettings, Parameters
from passerby.training.parts import part
from passerby.training.samples import Samples, featurize

_CODE = {
    "depth": ("alternatives/**/*.py", "depth/**/*.py", "training/samples.py"),
    "laser": ("laser/**/*.py", "ros/**/*.py", "training/laser/samples.py", "training/examples.py"),
    "places": ("places/**/*.py", "training/places/*.py", "training/examples.py"),
}
_SHARED = ("recordings/**/*.py", "sensors/**/*.py", "training/rows.py")
_BLOCK = 100  # candidates, which is a few frames


def keep_current(parameters: Parameters, task: str = "depth") -> list[tuple[Path, Path]]:
    """Removes outdated features. Returns each recording that has none, with the folder for them.

    That folder is named by all that shapes the features, so one that exists is right.
    """
    package, files = Path(passerby.__file__).parent, layout.of(task)
    code = [file for pattern in _CODE[task] + _SHARED for file in sorted(package.glob(pattern))]
    run = parameters.chosen.depth if task == "depth" else parameters.of_2d(task).chosen.run
    method = sha256(*code) + run.model_dump_json() + parameters.of(task).featurize.model_dump_json()
    folders = {
        path: files.own_features / _digest(path, method) for path in files.own_recordings("train")
    }
    files.own_features.mkdir(parents=True, exist_ok=True)
    for outdated in set(files.own_features.iterdir()) - set(folders.values()):
        shutil.rmtree(outdated)
    return [(path, folder) for path, folder in folders.items() if not any(folder.glob("*.npz"))]


def _digest(recording: Path, method: str) -> str:
    return hashlib.sha256((method + content_digest(recording)).encode()).hexdigest()[:24]


def featurize_one(parameters: Parameters, job: tuple[Path, Path]) -> None:
    """`job` is a recording of any task, and the folder for its file."""
    recording, folder = job
    if (task := layout.task_of(recording) or "depth") == "depth":
        featurize(recording, folder, parameters.chosen.depth, parameters.featurize)
    else:
        section = parameters.of_2d(task)
        examples = part(task, "samples").featurize(recording, section.chosen.run, section.featurize)
        examples.save(folder / f"{recording.name}.npz")


def feature_files(task: str = "depth") -> list[Path]:
    return sorted(layout.of(task).own_features.glob("*/*.npz"), key=lambda file: file.name)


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

"""What several test modules need."""

import shutil
from pathlib import Path

import yaml

from passerby.recordings.opening import open_recording
from passerby.settings import read_yaml
from passerby.training.parameters import Parameters

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "supermarket"
PARAMETERS = read_yaml(ROOT / "params.yaml", Parameters)


def changed(settings, **values):
    return type(settings)(**{**dict(settings), **values})


def example():
    return open_recording(EXAMPLE)


def copy_example(destination):
    return Path(shutil.copytree(EXAMPLE, destination))


def edit_yaml(path, changes):
    """`changes` maps dotted keys to new values."""
    content = yaml.safe_load(path.read_text())
    for key, value in changes.items():
        *parents, last = key.split(".")
        section = content
        for parent in parents:
            section = section[parent]
        section[last] = value
    path.write_text(yaml.safe_dump(content, sort_keys=False))

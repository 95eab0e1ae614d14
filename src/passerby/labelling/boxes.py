"""One frame's label file, in labelCloud's format `centroid_abs`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from passerby.errors import PasserbyError
from passerby.recordings.labels import POSTURES, Label

SIDE_M = 0.5
# A box has no field for an occlusion or an id, so it must be known again, wherever it is moved.
# Its number is a tilt too small to see, about an axis that the configuration locks.
_TAG_DEG = 1e-6


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Vector(_Part):
    x: float
    y: float
    z: float


class _Size(_Part):
    length: float
    width: float
    height: float


class _Box(_Part):
    name: str
    centroid: _Vector
    dimensions: _Size
    rotations: _Vector


class _File(_Part):
    objects: list[_Box]
    unvisited: bool = False  # labelCloud writes each file afresh, and so drops this key


def format_boxes(people: Sequence[Label]) -> str:
    boxes = [
        _Box(
            name=person.posture,
            centroid=_Vector(x=person.x, y=person.y, z=person.height / 2),
            dimensions=_Size(length=SIDE_M, width=SIDE_M, height=person.height),
            rotations=_Vector(x=round(number * _TAG_DEG, 8), y=0, z=0),
        )
        for number, person in enumerate(people, 1)
    ]
    return _File(objects=boxes, unvisited=True).model_dump_json(indent=2)


def read_boxes(path: Path, shown: Sequence[Label]) -> list[Label] | None:
    """None unless labelCloud has saved the file. `shown` are the people first written to it."""
    try:
        file = _File.model_validate_json(path.read_text("utf-8-sig", "replace"))
    except FileNotFoundError:
        return None
    except ValidationError:
        raise PasserbyError(
            f"{path}: damaged, or not in labelCloud's format centroid_abs. "
            "Delete it, and its frame stays as it was."
        ) from None
    if file.unvisited:
        return None
    tagged = dict(enumerate(shown, 1))
    return [
        _label(path, b, tagged.pop(round(b.rotations.x / _TAG_DEG), None)) for b in file.objects
    ]


def _label(path: Path, box: _Box, old: Label | None) -> Label:
    """A person reaches from the floor to the box's top, wherever its bottom is."""
    top = box.centroid.z + box.dimensions.height / 2
    if box.name not in POSTURES:
        raise PasserbyError(f"{path}: the class {box.name!r}. Use {', '.join(POSTURES)}.")
    if round(top, 3) <= 0:
        raise PasserbyError(f"{path}: a box is under the floor. Move or delete it in labelCloud.")
    x, y = box.centroid.x, box.centroid.y
    if old is None:
        return Label(round(x, 3), round(y, 3), round(top, 3), box.name, None)
    x, y, top = _settled(x, old.x), _settled(y, old.y), _settled(top, old.height)
    return replace(old, x=x, y=y, height=top, posture=box.name)


def _settled(new: float, old: float) -> float:
    """What labelCloud has only rounded keeps every digit. What was moved is in millimetres."""
    return old if abs(new - old) < 1e-6 else round(new, 3)

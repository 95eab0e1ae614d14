"""A ROS map into a building's folder, with places proposed for its user to correct."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.files import copy_if_missing, is_there
from passerby.labelling.origin import Fingerprint, Origin, read_origin
from passerby.places.labeller import PlaceLabeller
from passerby.places.survey import label_map
from passerby.recordings.maps import Map, read_map, write_map
from passerby.recordings.painting import PAINTING, SPLIT, open_painted, read_places, write_places

MAP, PROPOSAL = "map.yaml", "proposed.png"
_NO_MAPS = ("camera.yaml", "metadata.yaml", "region.yaml")  # a recording's, and a bag's


@dataclass(frozen=True)
class MapSurvey:
    origin: Origin
    grid: Map
    home: Path | None  # the painted building that the input is, if it is one


def is_map(path: Path) -> bool:
    is_yaml = path.suffix.lower() in (".yaml", ".yml") and path.name.lower() not in _NO_MAPS
    return is_there(path / MAP) or (is_yaml and path.is_file())


def survey_map(path: Path) -> MapSurvey:
    grid, fingerprint = read_map(path), Fingerprint(path)
    fingerprint.take_map(grid)
    home = path.parent if path.name.lower() == MAP else path
    if is_painted := is_there(home / PAINTING):
        open_painted(home)  # a painting that does not fit is refused before anything is written
    return MapSurvey(fingerprint.origin(), grid, home if is_painted else None)


def copy_map(survey: MapSurvey, building: Path) -> None:
    """As map_saver would write it, so that no threshold or `negate` can be lost on the way."""
    survey.origin.write(building)
    with TemporaryDirectory(prefix="passerby-") as folder:
        write_map(Path(folder), survey.grid)
        for name in ("map.png", MAP):
            copy_if_missing(Path(folder, name), building / name)
    if survey.home:
        for name in (PAINTING, SPLIT):
            copy_if_missing(survey.home / name, building / name)
    survey.origin.finish(building)


def propose_places(building: Path, labeller: PlaceLabeller) -> bool:
    """False if somebody has painted on the earlier proposal, which then stays."""
    path, survey = building / PROPOSAL, None
    if (origin := read_origin(building)) is None:  # made by hand
        survey = survey_map(building)
        origin = survey.origin.model_copy(update={"finished": True})
    if path.exists() and not _is_sealed(path, origin):
        return False
    places = label_map(survey.grid if survey else read_map(building), labeller)
    path.unlink(missing_ok=True)  # so that no stop can leave a proposal with another's seal
    origin.model_copy(update={"proposal_sha256": _seal(places)}).write(building)
    write_places(path, places)
    return True


def _is_sealed(path: Path, origin: Origin) -> bool:
    try:
        return _seal(read_places(path)) == origin.proposal_sha256
    except PasserbyError:  # painted in other colours
        return False


def _seal(places: NDArray[np.uint8]) -> str:
    return hashlib.sha256(places.tobytes()).hexdigest()

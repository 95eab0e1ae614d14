"""From a path to its readings, whatever the path holds."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from passerby.errors import PasserbyError, accessing
from passerby.files import check_case, is_there
from passerby.recordings import tum
from passerby.recordings.carmen import CarmenLog
from passerby.recordings.entries import SUFFIXES, Entry, frame_files, list_entries, one_entry
from passerby.recordings.folder import Recording, open_folder
from passerby.recordings.labels import SCANS
from passerby.recordings.npy import map_stack
from passerby.recordings.series import Series
from passerby.recordings.stated import Restated
from passerby.sensors.camera import Camera
from passerby.sensors.camera_file import stated_unit
from passerby.sensors.presets import PRESETS, find_camera, is_preset
from passerby.sensors.readings import Source

_LOG_SUFFIXES = (".log", ".clf", ".carmen")
_FORMATS = "a bag, a depth image (PNG, PGM, TIFF, .npy), a cloud (PCD, PLY) or a CARMEN .log"
_TUM_NOTE = "TUM's layout, so the camera is the preset tum. Give --camera for any other."


def open_source(
    path: str | PathLike[str],
    camera: str | PathLike[str] | None = None,
    topic: str | None = None,
    depth_unit_m: float | None = None,
    mirrored: bool | None = None,
    lasers: Sequence[str] | None = (),
) -> Source:
    """`camera`, a preset or a YAML file, replaces the input's own intrinsics.

    `lasers` are a bag's other topics whose scans go with each reading; None is all that it has.
    """
    path = Path(path)
    _check_exists(path)
    stated = None if camera is None else find_camera(camera)
    with accessing(path):
        source = _open(path, topic, lasers)
    if lasers and isinstance(source, Series | CarmenLog):
        raise PasserbyError(f"{path}: not a bag, so it has no other lasers. Leave out --lasers.")
    if isinstance(source, Series):
        if topic:
            raise PasserbyError(f"{path}: not a bag, so it has no topics. Leave out --topic.")
        source.float_unit_m, source.mirrored = depth_unit_m, mirrored
        if source.kind == "depth":
            source.camera = _own_camera(_home(path), camera)
            if source.camera is PRESETS["tum"] and stated is None:
                source.notes.append(_TUM_NOTE)
    step_m = depth_unit_m
    if step_m is None and camera is not None and not is_preset(camera):
        step_m = stated_unit(Path(camera))
    return Restated(source, stated, step_m, depth_unit_m, bool(mirrored))


def open_recording(path: Path) -> Recording:
    """A recording's folder, for training, which needs its frames by number and its labels."""
    _check_exists(path)
    for name in ("camera.yaml", "labels.csv", "depth"):
        check_case(path / name)
    return open_folder(path, Camera.from_yaml(path / "camera.yaml"))


def holds_frames(path: Path, file: Path) -> bool:
    """Whether `file`, once written, would be one of the frames in or around the input `path`."""
    home, folder = _home(path), file.resolve().parent
    if file.suffix.lower() not in SUFFIXES:
        return False
    if (home / "depth").is_dir():
        return folder == (home / "depth").resolve()
    return path.is_dir() and folder == path.resolve()


def _check_exists(path: Path) -> None:
    with accessing(path):
        if not path.exists():
            raise PasserbyError(f"{path}: no such file or folder. Check the path.")
    if not (path.is_file() or path.is_dir()):
        raise PasserbyError(f"{path}: a pipe or a device. Save it to a file, and give that.")


def _open(path: Path, topic: str | None, lasers: Sequence[str] | None) -> Source:
    home = _home(path)
    folder = home / "depth" if (home / "depth").is_dir() else path
    if (path / SCANS).is_file():  # a laser's recording, which may have pictures beside it
        return _open(path / SCANS, topic, lasers)
    if path.is_file():
        if path.suffix.lower() == ".npy" and (count := len(map_stack(path))) > 1:
            return Series(path, [Entry(layer, path, layer=layer) for layer in range(count)])
        if path.suffix.lower() in SUFFIXES:
            return Series(path, [one_entry(path, home)])
        if path.name.lower().removesuffix(".gz").endswith(_LOG_SUFFIXES):
            return CarmenLog(path, topic)
    elif is_there(home / tum.INDEX):
        return Series(path, tum.read_index(home))
    elif _holds_a_series(folder):
        return _open_files(path, folder, home)

    # Only now, since the robot's image lacks the libraries for bags.
    from passerby.recordings.bags import is_bag, open_bag

    if is_bag(path):
        return open_bag(path, topic, lasers)
    if path.is_dir():
        return _open_files(path, folder, home)
    raise PasserbyError(f"{path}: unknown format. Give {_FORMATS}, named with its usual ending.")


def _holds_a_series(folder: Path) -> bool:
    """A bag's folder may have a picture in it, and may be named `depth`."""
    fewest = 1 if folder.name == "depth" else 2
    return len(frame_files(folder)[0]) >= fewest and not (folder / "metadata.yaml").exists()


def _open_files(path: Path, folder: Path, home: Path) -> Series:
    files, notes = frame_files(folder)
    if not files:
        check_case(home / "depth")
        raise PasserbyError(
            f"{folder}: holds no depth images, clouds or bag. Give {_FORMATS}, or their folder."
        )
    return Series(path, list_entries(files, home), notes=notes)


def _home(path: Path) -> Path:
    """Where `camera.yaml` and the tables are: beside the files, or beside their `depth` folder."""
    folder = path if path.is_dir() else path.parent
    if folder.absolute().name != "depth" or is_there(folder / "camera.yaml"):
        return folder
    return folder if (folder / "depth").is_dir() else folder.absolute().parent


def _own_camera(home: Path, stated: str | PathLike[str] | None) -> Camera | None:
    nominal = PRESETS["tum"] if is_there(home / tum.INDEX) else None
    path = home / "camera.yaml"
    if Path(stated or "").name.lower() != path.name:  # the one that is given may have any name
        check_case(path)
    if not path.exists():
        return nominal
    camera = Camera.from_yaml(path)
    if nominal and stated_unit(path) is None:
        return replace(camera, depth_unit_m=nominal.depth_unit_m)
    return camera

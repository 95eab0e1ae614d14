"""From a path to a recording, whatever the path holds."""

from pathlib import Path

from passerby.errors import PasserbyError
from passerby.recordings.folder import Recording, open_folder
from passerby.sensors.camera import Camera


def open_recording(path: Path, camera_yaml: Path | None = None) -> Recording:
    """Open a recording's folder or one depth image. `camera_yaml` replaces its own camera."""
    if not path.exists():
        raise PasserbyError(f"{path}: no such file or folder. Check the path.")
    camera = Camera.from_yaml(camera_yaml or _own_camera(path))
    if path.is_dir():
        return open_folder(path, camera)
    return Recording(path, camera, {int(path.stem) if path.stem.isdecimal() else 0: path})


def _own_camera(path: Path) -> Path:
    folder = path if path.is_dir() else path.absolute().parent
    if not path.is_dir() and folder.name == "depth":
        folder = folder.parent
    if not (folder / "camera.yaml").exists():
        raise PasserbyError(f"{path}: no camera.yaml in {folder}. Give one with --camera.")
    return folder / "camera.yaml"

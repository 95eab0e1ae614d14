"""Where labelling happens: the recording, and a working folder that nothing versions."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from passerby.errors import PasserbyError, accessing
from passerby.files import is_there, write_text
from passerby.labelling.map_importing import MAP, PROPOSAL
from passerby.labelling.origin import check_finished
from passerby.recordings.folder import Recording
from passerby.recordings.labels import SCANS
from passerby.recordings.opening import open_recording
from passerby.recordings.scans import ScanRecording
from passerby.training import layout

_MARK = ".passerby-labelling"

AnyRecording = Recording | ScanRecording


def open_for_labels(path: Path) -> AnyRecording:
    check_finished(path)
    if is_there(path / SCANS):
        return ScanRecording(path)
    if is_there(path / MAP):
        raise PasserbyError(
            f"{path}: is a map. Paint over its {PROPOSAL}, and save that as places.png."
        )
    if path.exists() and not is_there(path / "camera.yaml"):
        raise PasserbyError(f"{path}: not a recording. Make one with `passerby import`.")
    recording = open_recording(path)
    if recording.camera.mount is None:
        raise PasserbyError(
            f"{path / 'camera.yaml'}: no mount, which labels need. "
            "Import the recording into a new folder, which fits one."
        )
    return recording


@contextmanager
def alone_in(recording: Path) -> Iterator[None]:
    """Two commands at once would lose each other's labels. The lock ends with its process."""
    with accessing(recording):
        handle = os.open(recording, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PasserbyError(f"{recording}: another passerby is at it. Let it end.") from None
        except OSError:
            pass  # some network file systems have no locks
        yield
    finally:
        os.close(handle)


def default_folder(recording: Path) -> Path:
    whole = Path(os.path.normpath(recording.absolute()))
    if _holds_recordings(whole.parent):
        folder = whole.parents[1] / "labelling" / whole.name
    else:
        folder = whole.with_name(f"{whole.name}-labelling")
    return folder if recording.is_absolute() else Path(os.path.relpath(folder))


def _holds_recordings(folder: Path) -> bool:
    return folder.resolve().parts[-2:] == layout.OWN_RECORDINGS.parts


def claim(folder: Path, recording: Path) -> None:
    """Make the working folder. Files in it get replaced, so it must not be anybody else's."""
    whole = folder.resolve()
    if whole.is_relative_to(recording.resolve()) or any(
        map(_holds_recordings, (whole, *whole.parents))
    ):
        raise PasserbyError(f"{folder}: among the recordings. Give a --folder elsewhere.")
    if folder.exists() and not is_claimed(folder) and (folder.is_file() or any(folder.iterdir())):
        raise PasserbyError(f"{folder}: holds other files. Give a new --folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()
    write_text(folder / ".gitignore", "*\n")


def is_claimed(folder: Path) -> bool:
    return (folder / _MARK).exists()


def file_stem(rank: int, frame: int) -> str:
    """Viewers and labelCloud go through files in the order of their names."""
    return f"{rank:06}-frame-{frame}"

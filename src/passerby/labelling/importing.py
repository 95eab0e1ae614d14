"""An input's frames into a recording. Every step can be cut short, and taken again."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.files import atomically, write_text
from passerby.labelling import viewpoints
from passerby.labelling.duplicates import Duplicates
from passerby.labelling.origin import Fingerprint, Origin
from passerby.labelling.sheet import read_accepted, start_labels, update_labels
from passerby.model import Model
from passerby.perception import Examiner, Findings, Problem
from passerby.perception.problems import FLOOR_NOT_FOUND, NO_READINGS
from passerby.recordings.image import write_depth
from passerby.recordings.labels import Label
from passerby.recordings.writer import FRAMES_HEADER, format_moment
from passerby.sensors.camera import Camera, Mount
from passerby.sensors.readings import Cloud, Frame

DUPLICATE = "near-duplicate"
BLIND = "blind"
NO_FLOOR = "with no floor to be found"
OTHER_LENS = "from another lens or resolution than camera.yaml's"
OTHER_MOUNT = (
    f"with the camera over {viewpoints.MAX_TILT_DEG:g}° or {viewpoints.MAX_RISE_M:g} m "
    "from camera.yaml's mount"
)


@dataclass(frozen=True)
class Survey:
    origin: Origin
    camera: Camera
    problems: tuple[Problem, ...]  # of the input as a whole


@dataclass(frozen=True)
class Importer:
    """`readings` starts the input afresh. `mount` is the one that the user has stated."""

    path: Path
    readings: Callable[[], Iterable[Frame | Cloud]]
    mount: Mount | None
    model: Model

    def identify(self) -> Origin:
        fingerprint = Fingerprint(self.path, self.mount)
        deque(fingerprint.taken_of(self.readings()), maxlen=0)
        return fingerprint.origin()

    def survey(self, tell: Callable[[Findings], None]) -> Survey:
        """A pass that writes nothing, so that an unfit input leaves nothing behind."""
        fingerprint, examine = Fingerprint(self.path, self.mount), self._examiner()
        cameras, floorless = [], False
        for found in map(examine, fingerprint.taken_of(self.readings())):
            if FLOOR_NOT_FOUND in found.problems:  # such a frame is skipped, and others may do
                floorless = True
                continue
            tell(found)
            if found.fit:
                cameras.append(_camera(found))
        if not cameras:
            problem, *_ = (FLOOR_NOT_FOUND,) if floorless else (*examine.conclude(), NO_READINGS)
            raise PasserbyError(f"{self.path}: {problem.message}")
        return Survey(fingerprint.origin(), viewpoints.commonest(cameras), examine.conclude())

    def copy(
        self,
        recording: Path,
        survey: Survey,
        labels: Mapping[int, list[Label]],
        keep_duplicates: bool,
    ) -> Counter[str]:
        """Counts the skipped frames by cause. `labels` are the input's own. Frames keep the
        input's numbers, and a file that is there already stays as it is."""
        survey.origin.write(recording)
        (recording / "depth").mkdir(exist_ok=True)
        start_labels(recording)
        if not (recording / "camera.yaml").exists():
            write_text(recording / "camera.yaml", survey.camera.to_yaml())
        camera = Camera.from_yaml(recording / "camera.yaml")
        duplicates, skipped, rows = Duplicates(camera), Counter[str](), {}
        for found in self._findings():
            frame, image = found.frame, recording / "depth" / f"{found.frame.number:06}.png"
            if not (cause := _misfit(found, camera)):
                depth = viewpoints.reframed(frame.depth, _camera(found), camera)
                if keep_duplicates or frame.number in labels or depth not in duplicates:
                    duplicates.keep(depth)
                    if not image.exists():
                        with atomically(image) as partial:
                            write_depth(partial, depth)
            if image.exists():
                rows[frame.number] = format_moment(frame.number, frame.stamp, frame.odometry)
            else:
                skipped[cause or DUPLICATE] += 1
        write_text(recording / "frames.csv", FRAMES_HEADER + "".join(rows.values()))
        new = (rows.keys() & labels.keys()) - read_accepted(recording).keys()
        update_labels(recording, {number: labels[number] for number in sorted(new)})
        survey.origin.finish(recording)
        return skipped

    def _examiner(self) -> Examiner:
        examine = Examiner(mount=self.mount, model=self.model)
        examine.prime(self.readings())
        return examine

    def _findings(self) -> Iterator[Findings]:
        return map(self._examiner(), self.readings())


def _camera(found: Findings) -> Camera:
    assert found.frame.camera is not None, "a fit frame has one"
    return replace(found.frame.camera, mount=found.mount)


def _misfit(found: Findings, camera: Camera) -> str | None:
    """Why `camera` would put this frame's readings in the wrong place."""
    if not found.fit:
        return NO_FLOOR if FLOOR_NOT_FOUND in found.problems else BLIND
    if not viewpoints.same_lens(_camera(found), camera):
        return OTHER_LENS
    return None if viewpoints.same_mount(_camera(found), camera) else OTHER_MOUNT


def labels_hold(folder: Path, camera: Camera) -> bool:
    """Whether the labels in an input's folder are in the floor frame of `camera`."""
    if not (folder / "camera.yaml").exists():
        return False
    own = Camera.from_yaml(folder / "camera.yaml")
    return replace(own, mount=own.mount or camera.mount) == camera

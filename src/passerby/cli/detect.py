"""`passerby detect`."""

import json
import math
import sys
from pathlib import Path

from passerby.depth.detector import Detector
from passerby.depth.people import People, Person
from passerby.errors import PasserbyError
from passerby.pictures import MAX_ANIMATION_FRAMES, Painter, check_picture_path, save_pictures
from passerby.recordings.folder import Frame, Recording
from passerby.recordings.opening import open_recording


def run(
    input: Path,
    camera: Path | None,
    model: Path | None,
    min_score: float | None,
    picture: Path | None,
) -> None:
    recording = open_recording(input, camera)
    if recording.camera.mount is None:
        raise PasserbyError(
            f"{camera or input}: the camera's YAML has no mount, so the floor is unknown. "
            "Add `mount: {height_m: …, pitch_deg: …, roll_deg: …}`."
        )
    if picture:
        _check_destination(picture, recording)
    detect = Detector(recording.camera, model, min_score)
    paint = Painter(recording.camera) if picture else None
    every = math.ceil(len(recording) / MAX_ANIMATION_FRAMES)
    pictures, blind = [], 0
    for index, frame in enumerate(recording):
        people = detect(frame.depth)
        print(json.dumps(_line(frame, people)), flush=True)
        blind += people.blind
        if paint and index % every == 0:
            pictures.append(paint(frame.depth, people, f"frame {frame.number}"))
    if blind:
        print(f"{blind} of {len(recording)} frames have next to no readings.", file=sys.stderr)
    if picture:
        save_pictures(picture, pictures)
        print(f"Drew {len(pictures)} of {len(recording)} frames in {picture}.", file=sys.stderr)


def _check_destination(picture: Path, recording: Recording) -> None:
    check_picture_path(picture)
    if picture.exists() and any(map(picture.samefile, recording.images.values())):
        raise PasserbyError(f"{picture}: this is the input. Give the picture another name.")
    if picture.resolve().parent == (recording.path / "depth").resolve():
        raise PasserbyError(f"{picture}: among the depth images. Put the picture elsewhere.")


def _line(frame: Frame, people: People) -> dict[str, object]:
    line = {"frame": frame.number, "stamp": frame.stamp, "people": list(map(_person, people))}
    return {**line, "blind": True} if people.blind else {**line}


def _person(person: Person) -> dict[str, object]:
    return {
        "x": round(person.x, 3),
        "y": round(person.y, 3),
        "height": round(person.height, 3),
        "posture": person.posture,
        "score": round(person.score, 7),  # finely, so that sure people keep their order
        "box": {
            "center": [round(value, 3) for value in person.box.center],
            "size": [round(value, 3) for value in person.box.size],
            "yaw_deg": round(person.box.yaw_deg, 1),
        },
    }

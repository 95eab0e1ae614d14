"""`passerby detect`."""

import json
from collections.abc import Sequence
from pathlib import Path

from passerby.cli.inputs import NO_SCANS, stated_mount, views
from passerby.cli.messages import Messages, say
from passerby.errors import PasserbyError
from passerby.people import Person
from passerby.perception import Perceiver, Percept
from passerby.recordings.opening import open_source
from passerby.tracking.tracks import Track


def run(
    input: Path,
    topic: str | None,
    camera: str | None,
    mount: Sequence[float] | None,
    depth_unit: float | None,
    mirrored: bool | None,
    model: Path | None,
    min_score: float | None,
    track: bool,
    picture: Path | None,
) -> None:
    source = open_source(input, camera, topic, depth_unit, mirrored)
    if source.kind == "scan":
        raise PasserbyError(
            "\n".join([f"{input}: holds laser scans. {NO_SCANS}", *source.notes[:1]])
        )
    film = None
    if picture:
        from passerby.cli.film import Film

        film = Film(picture, source)
    perceive = Perceiver(model, min_score, track, mount=stated_mount(mount, camera))
    perceive.prime(views(source))
    messages = Messages(source, camera)
    for percept in map(perceive, views(source)):
        messages.about(percept)
        print(json.dumps(_line(percept)), flush=True)
        if film:
            film.add(percept)
    messages.finish(perceive.conclude())
    if film:
        say(f"Drew {film.save()} of {len(source)} frames in {picture}.")


def _line(percept: Percept) -> dict[str, object]:
    frame, people = percept.frame, percept.people
    line = {"frame": frame.number, "stamp": frame.stamp, "people": list(map(_person, people))}
    return {**line, "blind": True} if people.blind else {**line}


def _person(person: Person) -> dict[str, object]:
    fields: dict[str, object] = {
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
    if isinstance(person, Track):
        velocity = person.velocity and [round(value, 3) for value in person.velocity]
        fields |= {"id": person.id, "velocity": velocity, "unseen_s": round(person.unseen_s, 3)}
    return fields

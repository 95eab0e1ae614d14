"""`passerby detect`."""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from passerby.cli.ahead import read_ahead
from passerby.cli.apart import DecodedApart, pays_off
from passerby.cli.inputs import stated_mount, views
from passerby.cli.messages import Messages, say
from passerby.errors import PasserbyError
from passerby.people import Person
from passerby.perception import Perceiver, Percept
from passerby.recordings.opening import open_source
from passerby.recordings.stated import refuse_on_scans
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
    lasers: Sequence[str] | None,
    laser_model: Path | None,
    picture: Path | None,
) -> None:
    if lasers and not track:
        raise PasserbyError("lasers are joined by tracking. Add --track, or leave out --lasers.")
    source = open_source(input, camera, topic, depth_unit, mirrored, lasers if track else ())
    refuse_on_scans(source, mount=mount)
    if source.kind == "scan":
        if model and laser_model:
            raise PasserbyError(f"{input}: holds laser scans. Give --model or --laser-model alone.")
        model, laser_model = None, model or laser_model
    elif laser_model and not track:
        raise PasserbyError(f"{input}: lasers join a camera only with --track. Add it.")
    apart = DecodedApart(source) if pays_off(source) else None
    source = apart or source
    messages, film = Messages(source, camera), None
    if picture:
        from passerby.cli.film import Film

        film = Film(picture, source)
    perceive = Perceiver(model, min_score, track, None, stated_mount(mount, camera), laser_model)
    if source.kind != "scan":
        perceive.prime(views(source))
    with closing(iter(apart) if apart else read_ahead(source)) as readings:
        for reading in readings:
            percept = perceive(reading)
            messages.about(percept)
            messages.about_lasers(reading.lasers)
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
        "height": round(person.height, 3) if person.height else None,
        "posture": person.posture,
        "score": float(f"{person.score:.8g}"),  # finely, so that all keep their order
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

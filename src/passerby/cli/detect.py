"""`passerby detect`."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from passerby.cli.inputs import NO_SCANS, describe_camera, describe_mount, stated_mount, views
from passerby.depth.people import Person
from passerby.errors import PasserbyError
from passerby.perception import Perceiver, Percept, Problem
from passerby.recordings.opening import open_source
from passerby.sensors.readings import Source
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
    messages = _Messages(source, camera)
    for percept in map(perceive, views(source)):
        messages.about(percept)
        print(json.dumps(_line(percept)), flush=True)
        if film:
            film.add(percept)
    messages.finish(perceive.conclude())
    if film:
        _say(f"Drew {film.save()} of {len(source)} frames in {picture}.")


class _Messages:
    """Says each thing once, and stops at a problem that would make the answer wrong."""

    def __init__(self, source: Source, camera: str | None) -> None:
        self._source, self._camera = source, camera
        self._said: set[str] = set()
        self._frames = self._blind = 0

    def about(self, percept: Percept) -> None:
        source, frame = self._source, percept.frame
        where = f"{source.path}, frame {frame.number}" if self._frames else str(source.path)
        self._check(where, percept.problems)
        self._frames += 1
        self._blind += percept.people.blind
        if percept.mount and "set-up" not in self._said:
            self._said.add("set-up")
            if source.topic:
                _say(f"Topic: {source.topic}")
            _say(f"Camera: {describe_camera(source, frame, self._camera)}")
            _say(f"Mount: {describe_mount(percept.mount, percept.mount_source)}")
            self._notes()

    def finish(self, problems: Iterable[Problem]) -> None:
        self._notes()
        self._check(str(self._source.path), problems)
        if self._blind:
            _say(f"{self._blind} of {self._frames} frames are blind: people may be there unseen.")

    def _check(self, where: str, problems: Iterable[Problem]) -> None:
        for problem in sorted(problems, key=lambda problem: not problem.fatal):
            if problem.fatal:
                self._notes()  # one may hold the cause
                raise PasserbyError(f"{where}: {problem.message}")
            self._once(problem.code, f"{where}: {problem.message}")

    def _notes(self) -> None:
        for note in self._source.notes:
            self._once(note, f"Note: {note}")

    def _once(self, key: str, message: str) -> None:
        if key not in self._said:
            self._said.add(key)
            _say(message)


def _say(message: str) -> None:
    print(message, file=sys.stderr)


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

"""What `detect` and `import` tell the user about an input, as they go through it."""

import sys
from collections.abc import Iterable

from passerby.cli.inputs import describe_camera, describe_laser, describe_mount
from passerby.errors import PasserbyError
from passerby.perception import Percept, Problem
from passerby.sensors.readings import Scan, Source


class Messages:
    """Says each thing once, and stops at a problem that would make the answer wrong."""

    def __init__(self, source: Source, camera: str | None) -> None:
        self._source, self._camera = source, camera
        self._said: set[str] = set()
        self._frames = self._blind = 0
        self._first_notes = list(source.notes)  # later ones hold counts that are still growing

    def about(self, percept: Percept) -> None:
        source, frame = self._source, percept.frame
        where = f"{source.path}, frame {frame.number}" if self._frames else str(source.path)
        self._check(where, percept.problems)
        self._frames += 1
        self._blind += percept.people.blind
        if percept.floor and "set-up" not in self._said:
            self._said.add("set-up")
            if source.topic:
                say(f"Topic: {source.topic}")
            if isinstance(frame, Scan):
                say(f"Laser: {describe_laser(frame)}")
            else:
                say(f"Camera: {describe_camera(source, frame, self._camera)}")
                say(f"Mount: {describe_mount(percept.mount, percept.mount_source)}")
            self._notes(self._first_notes)

    def about_lasers(self, topics: Iterable[str]) -> None:
        if names := ", ".join(topics):
            self._once("lasers", f"Other lasers: {names}")

    def finish(self, problems: Iterable[Problem]) -> None:
        self._notes(self._source.notes)
        self._check(str(self._source.path), problems)
        if self._blind:
            say(f"{self._blind} of {self._frames} frames are blind: people may be there unseen.")

    def _check(self, where: str, problems: Iterable[Problem]) -> None:
        for problem in sorted(problems, key=lambda problem: not problem.fatal):
            if problem.fatal:
                self._notes(self._source.notes)  # one may hold the cause
                raise PasserbyError(f"{where}: {problem.message}")
            self._once(problem.code, f"{where}: {problem.message}")

    def _notes(self, notes: Iterable[str]) -> None:
        for note in notes:
            self._once(note, f"Note: {note}")

    def _once(self, key: str, message: str) -> None:
        if key not in self._said:
            self._said.add(key)
            say(message)


def say(message: str) -> None:
    print(message, file=sys.stderr)

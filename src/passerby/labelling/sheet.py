"""Changing some frames of `labels.csv`, and leaving the rest as a spreadsheet saved it."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from passerby.errors import PasserbyError, accessing
from passerby.files import is_there, write_text
from passerby.recordings.labels import (
    POSTURES,
    SEPARATORS,
    Label,
    columns_of,
    format_labels,
    frame_number,
    label_rows,
    read_labels,
    required,
    says_nobody,
)

_BOM = "\ufeff"


def read_checked(path: Path) -> dict[int, list[Label]]:
    """A table of labels that can all be drawn. A missing file has none."""
    with accessing(path):
        labels = read_labels(path) if is_there(path) else {}
    has_bodies = "posture" in columns_of(path)
    for frame, people in labels.items():
        for person in people:
            numbers = person.x, person.y, person.height, person.occlusion or 0
            if has_bodies and person.posture not in POSTURES:
                problem = f"posture {person.posture!r}. Use {', '.join(POSTURES)}"
            elif not all(map(math.isfinite, numbers)) or (has_bodies and person.height <= 0):
                wanted = "x, y and a height above 0" if has_bodies else "x and y"
                problem = f"an impossible number. Give {wanted}, in metres"
            else:
                continue
            raise PasserbyError(f"{path}: frame {frame} has {problem}.")
    return labels


def read_accepted(recording: Path) -> dict[int, list[Label]]:
    return read_checked(recording / "labels.csv")


def start_labels(recording: Path) -> None:
    if not is_there(path := recording / "labels.csv"):
        write_text(path, format_labels({}, columns_of(path)))


def update_labels(recording: Path, changes: Mapping[int, Sequence[Label]]) -> None:
    """New frames go at the end. A title, the separator and the user's own columns all stay."""
    path = recording / "labels.csv"
    if not changes:
        return
    start_labels(recording)
    before = {frame: iter(people) for frame, people in read_labels(path).items()}
    sheet = _Sheet(path.read_bytes().decode(), columns_of(path))
    places: dict[int, list[tuple[int, Label | None]]] = {}
    for line, row in label_rows(path):
        frame = frame_number(row["frame"])
        person = None if says_nobody(row) else next(before[frame])
        places.setdefault(frame, []).append((line, person))
    for frame, people in changes.items():
        sheet.rewrite(frame, places.get(frame, []), people or [None])
    write_text(path, sheet.text())


class _Sheet:
    """The cells as they were typed, by the line on which each row ends."""

    def __init__(self, text: str, columns: Sequence[str]) -> None:
        self._columns, needed = (*columns, "id"), {*required(columns)}
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._ending = "\r\n" if "\r\n" in text else "\n"
        for separator in SEPARATORS:
            lines = io.StringIO(text.removeprefix(_BOM), newline=None)
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            self._rows = {reader.line_num: row for row in reader}  # noqa: B035
            if headers := [row for row in self._rows.values() if needed <= {*_names(row)}]:
                break
        self._separator = separator
        self._headers = headers  # tables that were pasted together have several
        self._added: list[list[str]] = []
        # Where decimals have commas, a spreadsheet would take 3.020 for three thousand.
        cells = (cell for row in self._rows.values() for cell in row)
        self._point = "," if any(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells) else "."

    def rewrite(
        self, frame: int, old: list[tuple[int, Label | None]], new: Sequence[Label | None]
    ) -> None:
        """Each person takes the nearest one's row, and so keeps any note in it."""
        free, waiting = dict(old), list(new)
        while free and waiting:
            pairs = ((line, person) for line in free for person in waiting)
            line, person = min(pairs, key=lambda pair: _distance(free[pair[0]], pair[1]))
            if free.pop(line) != person:
                self._fill(self._rows[line], frame, person)
            waiting.remove(person)
        for line in free:
            del self._rows[line]
        for person in waiting:
            self._added.append([])
            self._fill(self._added[-1], frame, person)

    def _fill(self, row: list[str], frame: int, person: Label | None) -> None:
        values = {"frame": frame, **(asdict(person) if person else {})}
        for name in self._columns:
            is_default = values.get(name) is None or values[name] is False
            if not is_default and name not in _names(self._headers[0]):
                for header in self._headers:
                    header.append(name)
        names = _names(self._headers[0])
        row += [""] * (len(names) - len(row))
        for index, name in enumerate(names):
            if name in self._columns:
                row[index] = self._cell(values.get(name))

    def _cell(self, value: object) -> str:
        if isinstance(value, float):
            digits = f"{value:.3f}" if round(value, 3) == value else repr(value)
            return digits.replace(".", self._point)
        return "" if value is None else str(int(value) if isinstance(value, bool) else value)

    def text(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._separator, lineterminator=self._ending)
        writer.writerows([*self._rows.values(), *self._added])
        return self._mark + text.getvalue()


def _names(row: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in row]


def _distance(a: Label | None, b: Label | None) -> tuple[bool, float]:
    return a != b, math.hypot(a.x - b.x, a.y - b.y) if a and b else math.inf

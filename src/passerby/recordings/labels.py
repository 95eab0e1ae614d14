"""`labels.csv`: who is where in each frame."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from passerby.errors import PasserbyError

COLUMNS = ("frame", "x", "y", "height", "posture", "occlusion")
POSTURES = ("standing", "squatting", "other")
IGNORED_OCCLUSION = 0.9
_SEPARATORS = ",;\t"
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    height: float
    posture: str
    occlusion: float | None
    id: int | None = None  # follows a person through frames

    @property
    def ignored(self) -> bool:
        """Too hidden to count, whether found or not."""
        return (self.occlusion or 0) >= IGNORED_OCCLUSION


def read_labels(path: Path) -> dict[int, list[Label]]:
    """The people of each labelled frame. An empty list says that nobody is there."""
    labels: dict[int, list[Label]] = {}
    for line, row in read_rows(path, optional=("id",)):
        try:
            people = labels.setdefault(int(float(row["frame"])), [])
            if any(row[column] for column in COLUMNS[1:]):
                x, y, height = (float(row[column]) for column in ("x", "y", "height"))
                occlusion = float(row["occlusion"]) if row["occlusion"] else None
                identity = int(float(row["id"])) if row["id"] else None
                people.append(Label(x, y, height, row["posture"], occlusion, identity))
        except (ValueError, OverflowError) as error:
            raise PasserbyError(f"{path}, row {line}: {error}. Give a number.") from None
    return labels


def read_rows(
    path: Path, columns: Sequence[str] = COLUMNS, optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and tidied cells, however a spreadsheet has saved the table."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise PasserbyError(f"{path}: {error.strerror}. Restore the file.") from None
    except UnicodeDecodeError:
        raise PasserbyError(f"{path}: not UTF-8 text. Save it as CSV in UTF-8.") from None
    try:
        header, rows = _find_table(path, text, columns)
    except csv.Error as error:
        raise PasserbyError(f"{path}: not a CSV table ({error}). Save it as CSV.") from None
    named = max(index for index, name in enumerate(header) if name) + 1
    for line, cells in rows:
        if any(cells[named:]):
            raise PasserbyError(
                f"{path}, row {line}: more cells than the header has. "
                "Write decimals with a point, or separate the cells with semicolons."
            )
        if any(cells) and cells != header:
            row = dict(zip(header, cells, strict=False))
            yield (
                line,
                {name: _with_decimal_point(row.get(name, "")) for name in (*columns, *optional)},
            )


def _find_table(
    path: Path, text: str, columns: Sequence[str]
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header tells the separator, and where a title above it ends."""
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, [cell.strip().lower() for cell in row]) for row in reader)
        for _, header in rows:
            if all(header.count(column) == 1 for column in columns):
                return header, list(rows)
    raise PasserbyError(f"{path}: no header row. It must name {','.join(columns)}, each once.")


def _with_decimal_point(cell: str) -> str:
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def format_labels(labels: Mapping[int, Sequence[Label]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    with_ids = any(person.id is not None for people in labels.values() for person in people)
    columns = (*COLUMNS, "id") if with_ids else COLUMNS
    writer.writerow(columns)
    for frame, people in labels.items():
        if not people:
            writer.writerow([frame, *[""] * (len(columns) - 1)])
        for person in people:
            metres = (f"{value:.3f}" for value in (person.x, person.y, person.height))
            occlusion = "" if person.occlusion is None else f"{person.occlusion:.3f}"
            writer.writerow([frame, *metres, person.posture, occlusion, person.id][: len(columns)])
    return text.getvalue()

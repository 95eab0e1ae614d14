"""`labels.csv`: who is where in each frame."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from passerby.errors import PasserbyError

COLUMNS = ("frame", "x", "y", "height", "posture", "occlusion")
LASER_COLUMNS = ("frame", "x", "y", "ignore")
SCANS = "scans.mcap"
POSTURES = ("standing", "squatting", "other")
IGNORED_OCCLUSION = 0.9
_FLAGS = dict.fromkeys(("", "0", "false", "no", "n"), False)
_FLAGS |= dict.fromkeys(("1", "true", "yes", "y", "x"), True)
_SEPARATORS = ",;\t"
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Label:
    """A laser's has only a position, and perhaps `ignore`."""

    x: float
    y: float
    height: float = 0.0
    posture: str = ""
    occlusion: float | None = None
    id: int | None = None  # follows a person through frames
    ignore: bool = False  # a spot where any number of detections count neither way

    @property
    def ignored(self) -> bool:
        """Too hidden to count, whether found or not."""
        return self.ignore or (self.occlusion or 0) >= IGNORED_OCCLUSION


def columns_of(table: Path) -> tuple[str, ...]:
    """Those of a table of labels, by the kind of recording that it lies in."""
    return LASER_COLUMNS if table.with_name(SCANS).exists() else COLUMNS


def required(columns: Sequence[str]) -> list[str]:
    """With no `ignore` column, everybody counts."""
    return [column for column in columns if column != "ignore"]


def label_rows(path: Path, more: Sequence[str] = ()) -> Iterator[tuple[int, dict[str, str]]]:
    columns = columns_of(path)
    return read_rows(path, required(columns), (*columns, *more))


def read_labels(path: Path) -> dict[int, list[Label]]:
    """The people of each labelled frame. An empty list says that nobody is there."""
    labels: dict[int, list[Label]] = {}
    for line, row in label_rows(path, ("id", "ignored")):
        try:
            people = labels.setdefault(int(float(row["frame"])), [])
            ignore = _is_ignored(row, f"{path}, row {line}")
            if not says_nobody(row):
                people.append(_label(row, ignore))
        except (ValueError, OverflowError) as error:
            raise PasserbyError(f"{path}, row {line}: {error}. Give a number.") from None
    return labels


def says_nobody(row: Mapping[str, str]) -> bool:
    return not any(row.get(column) for column in COLUMNS[1:])


def ignore_flag(cell: str) -> bool | None:
    """None if the cell says neither yes nor no."""
    return _FLAGS.get(re.sub(r"(?<=\d)\.0*$", "", cell))


def _is_ignored(row: Mapping[str, str], where: str) -> bool:
    if "ignore" not in row:
        return False
    cell = row["ignore"] or row["ignored"]
    if (flag := ignore_flag(cell)) is None:
        raise PasserbyError(f"{where}: ignore is {cell!r}. Give 0 or 1.")
    if flag and says_nobody(row):
        raise PasserbyError(f"{where}: ignores no spot. Give x and y, or leave the frame out.")
    return flag


def _label(row: Mapping[str, str], ignore: bool) -> Label:
    x, y, identity = float(row["x"]), float(row["y"]), int(float(row["id"])) if row["id"] else None
    if "ignore" in row:
        return Label(x, y, id=identity, ignore=ignore)
    occlusion = float(row["occlusion"]) if row["occlusion"] else None
    return Label(x, y, float(row["height"]), row["posture"], occlusion, identity)


def read_rows(
    path: Path, columns: Sequence[str], optional: Sequence[str] = ()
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


def format_labels(labels: Mapping[int, Sequence[Label]], columns: Sequence[str] = COLUMNS) -> str:
    text = io.StringIO()
    if any(person.id is not None for people in labels.values() for person in people):
        columns = (*columns, "id")
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for frame, people in labels.items():
        writer.writerows({"frame": frame, **cells} for cells in list(map(cells_of, people)) or [{}])
    return text.getvalue()


def cells_of(person: Label) -> dict[str, str]:
    numbers = {name: getattr(person, name) for name in ("x", "y", "height", "occlusion")}
    cells = {name: f"{value:.3f}" for name, value in numbers.items() if value is not None}
    identity = "" if person.id is None else str(person.id)
    return cells | {"posture": person.posture, "id": identity, "ignore": f"{person.ignore:d}"}

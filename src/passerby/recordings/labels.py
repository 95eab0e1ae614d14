"""`labels.csv`: who is where in each frame."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

from passerby.errors import PasserbyError, accessing

COLUMNS = ("frame", "x", "y", "height", "posture", "occlusion")
LASER_COLUMNS = ("frame", "x", "y", "ignore")
SCANS = "scans.mcap"
POSTURES = ("standing", "squatting", "other")
IGNORED_OCCLUSION = 0.9
_FLAGS = dict.fromkeys(("", "0", "false", "no", "n"), False)
_FLAGS |= dict.fromkeys(("1", "true", "yes", "y", "x"), True)
SEPARATORS = ",;\t|"
MAX_TABLE_BYTES = 2**27
_MAX_TITLE_ROWS = 1000
_PLAIN_SIGNS = str.maketrans(",\N{MINUS SIGN}\N{EN DASH}", ".--")
_NUMBER = re.compile(r"[+-]?(\d+|\d*\.\d+)(e[+-]?\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SWALLOWED_ROW = re.compile(rf"\n\d+([{SEPARATORS}][^{SEPARATORS}\n]*){{2}}")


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
            people = labels.setdefault(frame_number(row["frame"]), [])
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


def frame_number(cell: str) -> int:
    if not (number := float(cell)).is_integer():
        raise ValueError(f"frame {cell} is not whole")
    return int(number)


@contextmanager
def open_table(path: Path) -> Iterator[TextIO]:
    try:
        with accessing(path), path.open(encoding="utf-8-sig") as file:
            if not path.is_file() or path.stat().st_size > MAX_TABLE_BYTES:
                raise PasserbyError(
                    f"{path}: not a table within the limit of {MAX_TABLE_BYTES >> 20} MiB. "
                    "Divide the recording."
                )
            yield file
    except UnicodeDecodeError:
        raise PasserbyError(
            f"{path}: not UTF-8 text. Save it in UTF-8: in Excel, as CSV UTF-8 and not as "
            "Unicode Text or plain CSV."
        ) from None
    except csv.Error as error:
        raise PasserbyError(f"{path}: not a CSV table ({error}). Save it as CSV.") from None


def read_rows(
    path: Path, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and tidied cells, however a spreadsheet has saved the table."""
    with open_table(path) as file:
        header, rows = _find_table(path, file, columns)
        named = max(index for index, name in enumerate(header) if name) + 1
        if twice := [name for name in optional if header.count(name) > 1]:
            raise PasserbyError(f"{path}: two columns are named {twice[0]}. Rename one.")
        places = {name: header.index(name) for name in (*columns, *optional) if name in header}
        blank = dict.fromkeys((*columns, *optional), "")
        for line, cells in rows:
            is_header = cells and _name(cells[0]) == header[0] and [*map(_name, cells)] == header
            if any(cells) and not is_header:
                row = blank | {n: _plain(cells[at]) for n, at in places.items() if at < len(cells)}
                if doubt := _doubt(cells, named, row.get("frame", "")):
                    raise PasserbyError(f"{path}, row {line}: {doubt}.")
                yield line, row


def _doubt(cells: Sequence[str], named: int, frame: str) -> str | None:
    """What would be misread without a word, and its fix."""
    if any(cells[named:]):
        return (
            "more cells than the header has. "
            "Write decimals with a point, or separate the cells with semicolons"
        )
    if _SWALLOWED_ROW.search("".join(cells)):
        return 'an open quotation mark has taken in the rows up to here. Close or remove the "'
    if _THOUSANDS.fullmatch(frame):
        return f"frame {frame} may be in thousands. Write frame numbers with digits alone"
    return None


def _find_table(
    path: Path, file: TextIO, columns: Sequence[str]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header tells the separator, and where a title above it ends."""
    for separator in SEPARATORS:
        file.seek(0)
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, [cell.strip().lower() for cell in row]) for row in reader)
        for _, cells in islice(rows, _MAX_TITLE_ROWS):
            header = list(map(_name, cells))
            if all(header.count(column) == 1 for column in columns):
                return header, rows
    raise PasserbyError(f"{path}: no header row. It must name {','.join(columns)}, each once.")


def _name(cell: str) -> str:
    return cell.replace(" ", "_")


def _plain(cell: str) -> str:
    """A number as Python reads it. Any other cell stays as it is."""
    if cell.isascii() and "," not in cell:
        return cell
    number = normalize("NFKC", cell).translate(_PLAIN_SIGNS)
    return number if _NUMBER.fullmatch(number) else cell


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

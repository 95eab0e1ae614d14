"""CARMEN's laser logs, plain or gzipped."""

import gzip
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from passerby.errors import PasserbyError
from passerby.sensors.readings import Kind, Scan

MAX_LINE_LENGTH = 2**20
_RECORD = re.compile(r"\s*([FR]LASER|LASER[345]|(?:RAW|ROBOT)LASER\d)\s")
_TAIL = 3  # every record ends with its stamp, its host and the logger's stamp
# The old records have no angles, and CARMEN takes them from the number of beams.
_STEPS_DEG = {180: 1.0, 360: 0.5, 400: 0.25, 401: 0.25}
# A SICK scanner's error codes are the top of its 13 or 15 bits, of millimetres or centimetres.
_CODES_M = ((8.1825, 8.1915), (32.7585, 32.7675), (81.825, math.inf))
_FAR_M = 20


class CarmenLog:
    """`topic` is the type of record, such as FLASER."""

    kind: Kind = "scan"

    def __init__(self, path: Path, topic: str | None = None) -> None:
        self.path = path
        self.notes: list[str] = []
        counts = Counter(name for _, name, _ in self._records())
        if not counts:
            raise PasserbyError(
                f"{path}: has no laser record, such as FLASER or ROBOTLASER1. Give a CARMEN log."
            )
        self.topic = topic.upper() if topic else next(iter(counts))
        if self.topic not in counts or (topic is None and len(counts) > 1):
            cause = f"has no {topic}" if topic else "has several kinds of scan"
            raise PasserbyError(f"{path}: {cause}. Give --topic with one of: {', '.join(counts)}")
        self._count = counts[self.topic]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Scan]:
        records = ((row, line) for row, name, line in self._records() if name == self.topic)
        for number, (row, line) in enumerate(records):
            try:
                yield _parse(number, self.topic, line.split()[1:])
            except (ValueError, IndexError):
                raise PasserbyError(
                    f"{self.path}, line {row}: not a whole {self.topic} record. "
                    "Mend or remove the line."
                ) from None

    def _records(self) -> Iterator[tuple[int, str, str]]:
        opener = gzip.open if self.path.suffix.lower() == ".gz" else open
        try:
            with opener(self.path, "rt", encoding="utf-8-sig", errors="replace") as file:
                for row, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), 1):
                    if len(line) == MAX_LINE_LENGTH:
                        raise PasserbyError(
                            f"{self.path}, line {row}: over 1 MiB long. Give a CARMEN log."
                        )
                    if record := _RECORD.match(line):
                        name = record[1]
                        if not line.endswith("\n"):
                            _check_whole(name, line)
                        yield row, name, line
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.notes = ["The log is cut short or damaged. The scans before that were read."]


def _check_whole(name: str, last_line: str) -> None:
    try:
        _parse(0, name, last_line.split()[1:])
    except (ValueError, IndexError):
        raise EOFError from None


def _parse(number: int, name: str, words: list[str]) -> Scan:
    if name.startswith(("RAW", "ROBOT")):
        first, _, step, limit = map(float, words[1:5])
        count, words = int(words[7]), words[8:]
    else:
        count, words, limit = int(words[0]), words[1:], math.inf
        step = math.radians(_STEPS_DEG.get(count, 180 / max(count - 1, 1)))
        first = -step * (count // 2 if count in _STEPS_DEG else (count - 1) / 2)
    poses = 6 if name in ("FLASER", "RLASER") else 0
    if count < 1 or len(words) < count + poses + _TAIL:
        raise ValueError
    ranges, stamp = np.array(words[:count], np.float64), float(words[-_TAIL])
    ranges[~((ranges > 0) & (ranges < min(limit, _lowest_code(ranges))))] = np.nan
    known = stamp if math.isfinite(stamp) else None
    return Scan(number, known, ranges.astype(np.float32), first, step)


def _lowest_code(ranges: NDArray[np.float64]) -> float:
    """A log does not say what stands for no return, but it is always a scan's largest value."""
    largest = float(ranges.max(initial=0, where=np.isfinite(ranges)))
    for lowest, highest in _CODES_M:
        if lowest <= largest <= highest:
            return lowest
    return largest if largest >= _FAR_M and (ranges == largest).sum() > 2 else math.inf

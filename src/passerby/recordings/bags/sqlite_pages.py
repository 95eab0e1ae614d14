"""The rows of an SQLite file that was not closed, found page by page.

SQLite itself reaches rows through a tree, whose upper pages are written last and so lost first.
It also mends a journal or a log in place, and a bag is never written to.
"""

import struct
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from passerby.recordings.bags.storage import Damage, check_size

_TABLE_LEAF = b"\x0d"
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0)  # by serial type
_BROKEN = (Damage, IndexError, struct.error)
ReadPage = Callable[[int, int], bytes]  # a page's number, and how many of its bytes


class Pages:
    def __init__(self, path: Path) -> None:
        self._path, self._log = path, path.with_name(path.name + "-wal")
        with path.open("rb") as file:
            header, length = file.read(100).ljust(100, b"\0"), file.seek(0, 2)
        size, reserved, claimed = struct.unpack_from(">H2xB7xI", header, 16)
        self._size = 65536 if size == 1 else size
        if self._size < 512:
            raise Damage("its header is damaged")
        self._usable = self._size - reserved
        self._logged = self._read_log() if self._log.is_file() else {}
        self._numbers = range(2, length // self._size + len(self._logged) + 2)
        journal = path.with_name(path.name + "-journal")
        hot = journal.is_file() and journal.stat().st_size > 0
        self.closed = length == claimed * self._size and not hot and not self._logged
        self._leaves: list[tuple[int, int]] | None = None

    def rows(
        self, *types: type, where_first_in: Collection[int] | None = None
    ) -> Iterator[tuple[Any, ...]]:
        """Whole rows of any table whose columns start with an id and then have these types."""
        with self._open() as read:
            if self._leaves is None:
                self._leaves = sorted(self._find_leaves(read))
            for _, number in self._leaves:
                page = read(number, self._size)
                for cell in _cells(page):
                    with suppress(*_BROKEN):
                        row_id, size, payload, overflow = self._cell(page, cell)
                        start = _columns(payload)[1 : len(types) + 1]
                        if tuple(map(type, start)) == types and (
                            where_first_in is None or start[0] in where_first_in
                        ):
                            yield row_id, *_columns(self._whole(read, size, payload, overflow))[1:]

    def _find_leaves(self, read: ReadPage) -> Iterator[tuple[int, int]]:
        for number in self._numbers:
            if read(number, 1) == _TABLE_LEAF:
                page = read(number, self._size)
                with suppress(*_BROKEN):
                    yield self._cell(page, _cells(page)[0])[0], number

    def _cell(self, page: bytes, at: int) -> tuple[int, int, bytes, int]:
        """The row's id and size, the part of it on this page, and the page on which it goes on."""
        size, at = _varint(page, at)
        row_id, at = _varint(page, at)
        check_size(size)
        most, least = self._usable - 35, (self._usable - 12) * 32 // 255 - 23
        if size <= most:
            return row_id, size, page[at : at + size], 0
        here = least + (size - least) % (self._usable - 4)
        here = here if here <= most else least
        return row_id, size, page[at : at + here], struct.unpack_from(">I", page, at + here)[0]

    def _whole(self, read: ReadPage, size: int, start: bytes, overflow: int) -> bytes:
        if size > self._numbers.stop * self._size:  # its pages may go round in a ring
            raise Damage
        payload = bytearray(start)
        while len(payload) < size:
            wanted = min(4 + size - len(payload), self._usable)
            if overflow < 2 or len(page := read(overflow, wanted)) < wanted:
                raise Damage
            overflow = int.from_bytes(page[:4])
            payload += page[4:]
        return bytes(payload)

    def _read_log(self) -> dict[int, int]:
        """Where the write-ahead log has each page's last committed version."""
        committed: dict[int, int] = {}
        pending = {}
        with self._log.open("rb") as log:
            salt = log.read(32)[16:24]
            while len(frame := log.read(24 + self._size)) == 24 + self._size:
                if frame[8:16] != salt:  # left from before the last checkpoint
                    break
                pending[int.from_bytes(frame[:4])] = log.tell() - self._size
                if any(frame[4:8]):
                    committed |= pending
                    pending = {}
        return committed

    @contextmanager
    def _open(self) -> Iterator[ReadPage]:
        with ExitStack() as files:
            database = files.enter_context(self._path.open("rb", buffering=0))
            log = files.enter_context(self._log.open("rb")) if self._logged else database

            def read(number: int, size: int) -> bytes:
                file = log if number in self._logged else database
                file.seek(self._logged.get(number, (number - 1) * self._size))
                return file.read(size)

            yield read


def _cells(page: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f">{int.from_bytes(page[3:5])}H", page, 8)


def _columns(payload: bytes) -> list[int | str | bytes]:
    """Text and blobs stop where the payload does. A bag has no reals, and NULL is given as 0."""
    data_start, at = _varint(payload, 0)
    columns: list[int | str | bytes] = []
    position = data_start
    while at < data_start:
        kind, at = _varint(payload, at)
        size = _INTEGER_BYTES[kind] if kind < 12 else (kind - 12) // 2
        value, position = payload[position : position + size], position + size
        if kind < 12:
            columns.append(1 if kind == 9 else int.from_bytes(value, signed=True))
        else:
            columns.append(value.decode(errors="replace") if kind % 2 else value)
    return columns


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for end in range(at, at + 8):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return number, end + 1
    return number << 8 | data[at + 8], at + 9

"""A file of chunks, each followed by its index, as both a ROS 1 bag and an MCAP file are."""

import struct
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

from passerby.recordings.bags.storage import (
    CUT_SHORT,
    Channel,
    Damage,
    Record,
    check_size,
    read_exactly,
    unpack_bytes,
)

_KEPT_BYTES = 24 * 2**20


@dataclass
class Declaration:
    id: int
    channel: Channel


@dataclass
class Entry:
    """A message. Its data starts where the stream stands when it is yielded."""

    id: int
    received: float
    size: int


@dataclass
class Index:
    id: int
    count: int


@dataclass
class Chunk:
    record_start: int
    start: int
    size: int
    compression: str
    unpacked_size: int
    crc: int = 0
    torn: bool = False
    index: Counter[int] | None = None


class Footer:
    """The writer closed the file."""


Item = Declaration | Entry | Index | Chunk | Footer
Parser = Callable[[BinaryIO, int], Iterator[Item]]  # from where the stream stands, up to an offset


class ChunkedFile:
    """A chunk is unpacked only if it holds the channel that is wanted, or has no index to say."""

    def __init__(self, path: Path, start: int, parse: Parser) -> None:
        self.faults: set[str] = set()
        self._path, self._start, self._parse = path, start, parse
        self._channels: dict[int, Channel] = {}
        self._recent: dict[int, bytes] = {}  # the channels are read side by side
        self._firsts: dict[int, int] = {}  # where to start looking for each channel
        counts = self._count_by_index()
        if counts is None:
            self._firsts.clear()
            counts = Counter(entry.id for entry, _ in self._entries(None))
        self.counts: Counter[Channel] = Counter()
        for number, channel in self._channels.items():
            self.counts[channel] += counts[number]

    def records(self, channel: Channel) -> Iterator[Record]:
        wanted = {number for number, known in self._channels.items() if known == channel}
        for entry, stream in self._entries(wanted) if wanted else ():
            if entry.id in wanted:
                yield Record(channel, entry.received, stream.read(entry.size))

    def times_at(self, end: Literal[0, -1]) -> list[float]:
        """When the messages of the first or the last chunk were received."""
        with self._path.open("rb") as file:
            items = (item for item in self._outline(file) if isinstance(item, Chunk | Entry))
            outermost: list[Item] = [*(deque(items, 1) if end else islice(items, 1))]
            if outermost and isinstance(chunk := outermost[0], Chunk):
                data = self._content(file, chunk)
                outermost = list(self._items(BytesIO(data), len(data), chunk.torn))
        self._recent.clear()
        return [item.received for item in outermost if isinstance(item, Entry)]

    def _count_by_index(self) -> Counter[int] | None:
        counts: Counter[int] = Counter()
        closed, indexed = False, True
        with self._path.open("rb") as file:
            for item in self._outline(file):
                closed |= isinstance(item, Footer)
                if isinstance(item, Entry):
                    counts[item.id] += 1
                    self._firsts.setdefault(item.id, self._start)
                elif isinstance(item, Chunk):
                    indexed &= item.index is not None
                    counts.update(item.index)
                    for number in item.index or ():
                        self._firsts.setdefault(number, item.record_start)
        if not closed and not self.faults:
            self.faults.add(CUT_SHORT)
        return counts if closed and indexed and counts.keys() <= self._channels.keys() else None

    def _entries(self, wanted: set[int] | None) -> Iterator[tuple[Entry, BinaryIO]]:
        firsts = [self._firsts[number] for number in wanted or () if number in self._firsts]
        with self._path.open("rb") as file:
            for item in self._outline(file, min(firsts, default=0)):
                if isinstance(item, Entry):
                    yield item, file
                elif isinstance(item, Chunk) and (
                    wanted is None or item.index is None or wanted & item.index.keys()
                ):
                    data = self._content(file, item)
                    inside = BytesIO(data)
                    for part in self._items(inside, len(data), item.torn):
                        if isinstance(part, Entry):
                            yield part, inside
        self._recent.clear()  # or each file of a split bag would keep its own

    def _outline(self, file: BinaryIO, start: int = 0) -> Iterator[Item]:
        """What lies outside the chunks, and each chunk with its index if that is surely whole."""
        end = file.seek(0, 2)
        file.seek(max(start, self._start))
        chunk: Chunk | None = None
        index: Counter[int] = Counter()
        for item in self._items(file, end):
            if isinstance(item, Index):
                index[item.id] += item.count
                continue
            if chunk:
                chunk.index, position = index or None, file.tell()
                yield chunk
                file.seek(position)
            chunk, index = item if isinstance(item, Chunk) else None, Counter()
            if not chunk:
                yield item
        if chunk:
            yield chunk

    def _items(self, stream: BinaryIO, end: int, torn: bool = False) -> Iterator[Item]:
        try:
            for item in self._parse(stream, end):
                if isinstance(item, Declaration):
                    self._channels.setdefault(item.id, item.channel)
                elif isinstance(item, Entry):
                    check_size(item.size)
                yield item
        except EOFError:
            self.faults.add(CUT_SHORT)
        except (Damage, struct.error, KeyError, ValueError):
            if not torn:
                self.faults.add("is damaged. The messages up to the damage were read.")

    def _content(self, file: BinaryIO, chunk: Chunk) -> bytes:
        if chunk.start in self._recent:
            return self._recent[chunk.start]
        try:
            check_size(chunk.unpacked_size)
            file.seek(chunk.start)
            data = read_exactly(file, chunk.size)
            if chunk.compression:
                data = unpack_bytes(data, chunk.compression, chunk.torn)
            if chunk.crc and not chunk.torn and zlib.crc32(data) != chunk.crc:
                raise Damage("its checksum is wrong")
        except (Damage, EOFError) as damage:
            self.faults.add(f"has a chunk of messages that was left out: {damage}.")
            return b""
        if chunk.compression:
            self._recent[chunk.start] = data
            while len(self._recent) > 64 or sum(map(len, self._recent.values())) > _KEPT_BYTES:
                del self._recent[next(iter(self._recent))]
        return data

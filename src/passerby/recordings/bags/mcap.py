"""The records of an MCAP file, with ROS 2's profile or ROS 1's."""

import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from passerby.recordings.bags.chunked import (
    Chunk,
    ChunkedFile,
    Declaration,
    Entry,
    Footer,
    Index,
    Item,
)
from passerby.recordings.bags.storage import Damage, channel_of, read_exactly

MAGIC = b"\x89MCAP0\r\n"
_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _MESSAGE_INDEX = range(2, 8)
_INDEX_ENTRY_BYTES = 16


def open_mcap(path: Path) -> ChunkedFile:
    return ChunkedFile(path, len(MAGIC), partial(_parse, {}))


def _parse(type_names: dict[int, str], stream: BinaryIO, end: int) -> Iterator[Item]:
    while (record_start := stream.tell()) < end:
        operation, size = _read(stream, "<BQ")
        stop = stream.tell() + size
        if operation == _CHUNK:
            unpacked_size, crc = _read(stream, "<16xQI")
            compression, (size,) = _text(stream), _read(stream, "<Q")
            # A writer that streams its chunks leaves their sizes at 0 until they are finished.
            torn = stop > end or stop < stream.tell()
            stop = end if torn else stop
            size = stop - stream.tell() if torn else min(size, stop - stream.tell())
            yield Chunk(record_start, stream.tell(), size, compression, unpacked_size, crc, torn)
        elif stop > end or operation == 0:  # a power loss can leave zeros at the end
            raise EOFError
        elif operation == _MESSAGE:
            number, nanoseconds = _read(stream, "<H4xQ8x")
            if stop < stream.tell():
                raise Damage
            yield Entry(number, nanoseconds / 1e9, stop - stream.tell())
        elif operation == _MESSAGE_INDEX:
            number, size = _read(stream, "<HI")
            if 0 < size <= stop - stream.tell():
                yield Index(number, size // _INDEX_ENTRY_BYTES)
        elif operation == _SCHEMA:
            (number,) = _read(stream, "<H")
            type_names[number] = _text(stream)
        elif operation == _CHANNEL:
            number, schema = _read(stream, "<HH")
            topic, serialization = _text(stream), _text(stream)
            if schema in type_names:
                yield Declaration(number, channel_of(topic, type_names[schema], serialization))
        elif operation == _FOOTER:
            yield Footer()
            return
        stream.seek(stop)


def _read(stream: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, read_exactly(stream, struct.calcsize(layout)))


def _text(stream: BinaryIO) -> str:
    return read_exactly(stream, *_read(stream, "<I")).decode()

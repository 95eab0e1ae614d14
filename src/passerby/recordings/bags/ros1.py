"""The records of a ROS 1 bag, in format 2.0."""

import struct
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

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

MAGIC = b"#ROSBAG V2.0\n"
_MESSAGE, _BAG_HEADER, _INDEX, _CHUNK, _CHUNK_INFO, _CONNECTION = range(2, 8)
_INDEX_ENTRY_BYTES = 12


def open_ros1(path: Path) -> ChunkedFile:
    with path.open("rb") as file:
        if b"encryptor=rosbag/Aes" in file.read(512):
            raise Damage("it is encrypted. Run `rosbag decrypt` on it first")
    return ChunkedFile(path, len(MAGIC), _parse)


def _parse(stream: BinaryIO, end: int) -> Iterator[Item]:
    chunks_to_list = None
    while (record_start := stream.tell()) < end:
        if not (fields := _fields(_sized(stream))):
            raise EOFError  # a power loss can leave zeros at the end
        operation, size = _number(fields[b"op"]), _number(read_exactly(stream, 4))
        start = stream.tell()
        if operation == _CHUNK:
            compression = fields[b"compression"].decode().removeprefix("none")
            # Until a chunk is finished its size stays 0. Unpacked, its records just follow.
            torn = start + size > end or (size == 0 and bool(compression))
            size = end - start if torn else size
            yield Chunk(record_start, start, size, compression, _number(fields[b"size"]), torn=torn)
        elif start + size > end:
            raise EOFError
        elif operation == _MESSAGE:
            seconds, nanoseconds = struct.unpack("<II", fields[b"time"])
            yield Entry(_number(fields[b"conn"]), seconds + nanoseconds / 1e9, size)
        elif operation == _INDEX:
            yield Index(_number(fields[b"conn"]), size // _INDEX_ENTRY_BYTES)
        elif operation == _CONNECTION:
            type_name = _fields(read_exactly(stream, size))[b"type"].decode()
            channel = channel_of(fields[b"topic"].decode(), type_name, "ros1")
            yield Declaration(_number(fields[b"conn"]), channel)
        elif operation == _BAG_HEADER and _number(fields[b"index_pos"]):
            chunks_to_list = _number(fields[b"chunk_count"])
        elif operation == _CHUNK_INFO and chunks_to_list:
            chunks_to_list -= 1
        stream.seek(start + size)
    if chunks_to_list == 0:
        yield Footer()


def _fields(header: bytes) -> dict[bytes, bytes]:
    stream, fields = BytesIO(header), {}
    while stream.tell() < len(header):
        name, value = _sized(stream).split(b"=", 1)
        fields[name] = value
    return fields


def _sized(stream: BinaryIO) -> bytes:
    return read_exactly(stream, _number(read_exactly(stream, 4)))


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")

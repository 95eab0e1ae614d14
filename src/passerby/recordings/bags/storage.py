"""What the three kinds of bag file have in common."""

import bz2
import re
import sys
from collections import Counter
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from typing import BinaryIO, NamedTuple, Protocol

import lz4.frame  # type: ignore[import-untyped]

from passerby.ros.messages import TF

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_BYTES = 512 * 2**20  # of a message, or of a chunk of them
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
CUT_SHORT = "is cut short, as by a power loss. What it holds was read."
_PIECE_BYTES = 2**18
_LONGEST_NAME = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Damage(Exception):
    """Bytes that are not what the format says. The rest of the bag may still be good."""


class Channel(NamedTuple):
    topic: str
    type: str
    ros1: bool


class Record(NamedTuple):
    channel: Channel
    received: float
    data: bytes


class Storage(Protocol):
    """One file. Each of its `faults` is a sentence that goes on from the file's name."""

    counts: Counter[Channel]
    faults: set[str]

    def records(self, channel: Channel) -> Iterator[Record]:
        """In the order in which they were written."""


def channel_of(topic: str, type_name: str, serialization: str) -> Channel:
    """Damaged names are shown to the user too, and must stay on one line."""
    topic, type_name, serialization = (
        _CONTROL.sub("?", name[:_LONGEST_NAME]) for name in (topic, type_name, serialization)
    )
    if serialization not in ("cdr", "ros1"):
        return Channel(topic, f"{type_name} in {serialization}", False)
    package, name = type_name.partition("/")[0], type_name.rpartition("/")[2]
    type_name = TF if type_name == "tf/tfMessage" else f"{package}/msg/{name}"
    return Channel(topic, type_name, serialization == "ros1")


def unpack(packed: BinaryIO, compression: str) -> Iterator[bytes]:
    """Piece by piece, so that a torn stream gives what it can before it raises Damage."""
    readers = {"bz2": bz2.BZ2File, "lz4": lz4.frame.LZ4FrameFile, "zstd": zstd.ZstdFile}
    if compression not in readers:
        raise Damage(f"its compression, {compression[:20]!r}, is not supported")
    stream: BufferedIOBase = readers[compression](packed)
    try:
        while piece := stream.read1(_PIECE_BYTES):
            yield piece
    except (EOFError, OSError, RuntimeError, zstd.ZstdError):
        raise Damage(f"its {compression} data is broken") from None


def unpack_bytes(packed: bytes, compression: str, torn: bool = False) -> bytes:
    unpacked = BytesIO()
    try:
        for piece in unpack(BytesIO(packed), compression):
            unpacked.write(piece)
            check_size(unpacked.tell())
    except Damage:
        if not torn:
            raise
    return unpacked.getvalue()


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Damage(f"a record is over the limit of {MAX_BYTES >> 20} MiB")


def read_exactly(stream: BinaryIO, size: int) -> bytes:
    check_size(size)
    if size > _PIECE_BYTES:  # `read` allocates what it is asked for, however little is there
        start = stream.tell()
        if stream.seek(0, 2) - stream.seek(start) < size:
            raise EOFError
    if len(data := stream.read(size)) != size:
        raise EOFError
    return data

"""A bag's files as one stream of records for each topic."""

import shutil
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.recordings.bags import mcap, ros1, sqlite
from passerby.recordings.bags.chunked import ChunkedFile
from passerby.recordings.bags.parts import find_parts, part_number, several_bags
from passerby.recordings.bags.storage import (
    CUT_SHORT,
    ZSTD_MAGIC,
    Channel,
    Damage,
    Record,
    Storage,
    unpack,
    unpack_bytes,
)
from passerby.ros.messages import Message, deserialize

_FORMATS: dict[bytes, Callable[[Path], Storage]] = {
    ros1.MAGIC: ros1.open_ros1,
    mcap.MAGIC: mcap.open_mcap,
    sqlite.MAGIC: sqlite.SqliteFile,
}
_SPARE_DISK_BYTES = 2**28
_SEAM_S = 2.0  # a recorder takes longer to stop and start than to change files


class Bag:
    def __init__(self, path: Path) -> None:
        parts, self._notes, by_name_alone = find_parts(path)
        self._files: dict[str, Storage] = {}
        for part in parts:
            try:
                self._files[part.name] = self._open(part)
            except Damage as damage:
                if not self._files and part == parts[-1]:
                    raise PasserbyError(f"{part}: {damage}.") from None
                self._notes.append(f"{part.name} was left out: {damage}.")
        if by_name_alone and not all(self._goes_on(*pair) for pair in pairwise(self._files)):
            raise several_bags(path, self._files)
        self.counts = sum((file.counts for file in self._files.values()), Counter[Channel]())
        self.silent = {c for file in self._files.values() for c in file.counts} - set(self.counts)

    @property
    def notes(self) -> list[str]:
        faults = [f"{name} {fault}" for name, file in self._files.items() for fault in file.faults]
        return list(dict.fromkeys(self._notes + sorted(faults)))

    def records(self, channel: Channel) -> Iterator[Record]:
        for file in self._files.values():
            yield from file.records(channel)

    def _goes_on(self, name: str, next_name: str) -> bool:
        """Whether one file starts when the other ends. Only rosbag2 itself names SQLite files."""
        early, late = self._files[name], self._files[next_name]
        if not (isinstance(early, ChunkedFile) and isinstance(late, ChunkedFile)):
            return True
        first, last, following = early.times_at(0), early.times_at(-1), late.times_at(0)
        if early.faults or late.faults or not (first and last and following):
            return True  # the times at the seam may be among what is lost
        end, missing = max(last), part_number(Path(next_name)) - part_number(Path(name)) - 1
        slack = 2 * missing * (end - min(first) + _SEAM_S)
        return min(following) - _SEAM_S - slack <= end <= max(following) + _SEAM_S

    def _open(self, path: Path) -> Storage:
        if _first_bytes(path).startswith(ZSTD_MAGIC):
            path = self._unpacked(path)
        start = _first_bytes(path)
        for magic, open_file in _FORMATS.items():
            if start.startswith(magic):
                return open_file(path)
        if not start:
            raise Damage("it is empty. Copy or record it again")
        raise Damage("it is not a ROS 1 bag (format 2.0), nor MCAP or SQLite. Check the file")

    def _unpacked(self, path: Path) -> Path:
        """SQLite needs a real file, so as in rosbag2 a packed one is unpacked to disk."""
        folder = Path(tempfile.mkdtemp(prefix="passerby-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        room = shutil.disk_usage(folder).free - _SPARE_DISK_BYTES
        with path.open("rb") as packed, (folder / "part").open("wb") as unpacked:
            try:
                for piece in unpack(packed, "zstd"):
                    if unpacked.tell() + len(piece) > room:
                        raise PasserbyError(
                            f"{path}: no room to unpack it in {folder.parent}. "
                            "Set TMPDIR to a folder on a larger disk."
                        )
                    unpacked.write(piece)
            except Damage:
                self._notes.append(f"{path.name} {CUT_SHORT}")
        return folder / "part"


def decode(record: Record) -> Message:
    data, (_, type_name, is_ros1) = record.data, record.channel
    if not is_ros1 and data.startswith(ZSTD_MAGIC):  # CDR starts with a zero
        try:
            data = unpack_bytes(data, "zstd")
        except Damage as damage:
            raise PasserbyError(f"{damage}. Copy or record the bag again.") from None
    return deserialize(data, type_name, is_ros1)


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(16)

"""A ROS 2 bag's SQLite file."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from passerby.recordings.bags.sqlite_pages import Pages
from passerby.recordings.bags.storage import (
    CUT_SHORT,
    MAX_BYTES,
    Channel,
    Damage,
    Record,
    channel_of,
)

MAGIC = b"SQLite format 3\0"
_ERRORS = (sqlite3.Error, UnicodeDecodeError)  # a complaint may quote the damaged bytes


def _tables_only(*request: object) -> int:
    """A view is a program of the file's own, and may never end."""
    *_, view = request
    return sqlite3.SQLITE_DENY if view else sqlite3.SQLITE_OK


class SqliteFile:
    """Read by SQLite if it was closed and is sound, and else from its pages."""

    def __init__(self, path: Path) -> None:
        self._path, self._pages = path, Pages(path)
        self.faults = set() if self._pages.closed else {CUT_SHORT}
        self.counts: Counter[Channel] = Counter()
        topics: list[tuple[Any, ...]] = []
        if not self.faults:
            try:
                topics = list(self._query("id, name, type, serialization_format FROM topics"))
                counts = Counter(topic for (topic,) in self._query("topic_id FROM messages"))
            except _ERRORS as error:
                if re.search("no such|prohibited|not authorized", str(error)):
                    raise Damage("it is a database, but not a ROS 2 bag") from None
                self._give_up_on_sqlite()
        if self.faults:
            topics = [row[:4] for row in self._pages.rows(str, str, str) if row[3] == "cdr"]
            counts = Counter(row[1] for row in self._pages.rows(int, int, bytes))
        self._channels = {number: channel_of(*map(str, names)) for number, *names in topics}
        for number, channel in self._channels.items():
            self.counts[channel] += counts[number]

    def records(self, channel: Channel) -> Iterator[Record]:
        wanted = [number for number, known in self._channels.items() if known == channel]
        for _, _, nanoseconds, data in self._messages(wanted) if wanted else ():
            yield Record(channel, nanoseconds / 1e9, data)

    def _messages(self, topics: list[int]) -> Iterator[tuple[Any, ...]]:
        last = -1
        if not self.faults:
            try:
                for row in self._query(
                    "id, topic_id, CAST(timestamp AS INTEGER), CAST(data AS BLOB) FROM messages "
                    f"WHERE topic_id IN ({','.join('?' * len(topics))}) "
                    "AND timestamp + length(data) NOT NULL ORDER BY id",
                    *topics,
                ):
                    last = row[0]
                    yield row
                return
            except _ERRORS:
                self._give_up_on_sqlite()
        rows = self._pages.rows(int, int, bytes, where_first_in=topics)
        yield from (row[:4] for row in rows if row[0] > last)

    def _query(self, selection: str, *values: int) -> Iterator[tuple[Any, ...]]:
        # Immutable, so that SQLite takes no lock and makes no file beside the bag.
        address = f"{self._path.absolute().as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)
            database.set_authorizer(_tables_only)
            database.text_factory = lambda text: text.decode(errors="replace")
            rows = database.execute(f"SELECT {selection}", values)
            yield from iter(rows.fetchone, None)

    def _give_up_on_sqlite(self) -> None:
        self.faults.add("is damaged. The messages that are whole were read.")

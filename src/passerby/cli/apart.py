"""Decoding scans in a second process. Python decodes them, so a thread would only take turns."""

import signal
import sys
from collections.abc import Generator
from contextlib import suppress
from typing import TYPE_CHECKING

from passerby.errors import PasserbyError
from passerby.sensors.readings import Reading, Source

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

BATCH = 20  # fits a pipe's buffer, at a usual number of beams


def pays_off(source: Source) -> bool:
    return source.kind == "scan" and len(source) > 10 * BATCH and sys.platform == "linux"


class DecodedApart:
    """The same source. An error comes after the readings before it. Close a pass to stop early."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.path, self.kind, self.topic = source.path, source.kind, source.topic
        self.notes = source.notes

    def __len__(self) -> int:
        return len(self._source)

    def __iter__(self) -> Generator[Reading, None, None]:
        from multiprocessing import get_context  # slow to import

        context = get_context("fork")
        ours, theirs = context.Pipe(duplex=False)
        decoder = context.Process(target=self._decode, args=(ours, theirs), daemon=True)
        decoder.start()
        theirs.close()
        try:
            outcome = None
            while outcome is None:
                try:
                    batch, self.notes, outcome = ours.recv()
                except (EOFError, OSError):
                    cause = "its decoder was killed. Check the free memory."
                    raise PasserbyError(f"{self.path}: {cause}") from None
                yield from batch
            if not isinstance(outcome, StopIteration):
                raise outcome
        finally:
            decoder.kill()
            decoder.join()
            ours.close()

    def _decode(self, unused: "Connection", pipe: "Connection") -> None:
        unused.close()  # or the pipe would not break when the first process dies
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        readings, outcome = iter(self._source), None
        with suppress(BrokenPipeError):
            while outcome is None:
                batch: list[Reading] = []
                try:
                    while len(batch) < BATCH:
                        batch.append(next(readings))
                except Exception as error:
                    outcome = error
                pipe.send((batch, self._source.notes, outcome))

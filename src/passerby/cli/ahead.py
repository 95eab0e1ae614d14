"""Reading a file on a second core, while the first one detects."""

import sys
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")

AHEAD = 4
_TURN_S = 1e-4  # a decoder needs the interpreter often and briefly, and would wait 5 ms each time


def read_ahead(items: Iterable[Item]) -> Generator[Item, None, None]:
    """In order, with at most `AHEAD` waiting. An error comes after the items before it.

    Close it to stop early.
    """
    stream, usual_turn_s = iter(items), sys.getswitchinterval()
    reader = ThreadPoolExecutor(1)
    try:
        sys.setswitchinterval(_TURN_S)
        coming = deque(reader.submit(next, stream, None) for _ in range(AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(reader.submit(next, stream, None))
            yield item
    finally:
        reader.shutdown(cancel_futures=True)
        sys.setswitchinterval(usual_turn_s)

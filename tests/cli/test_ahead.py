import itertools
import sys
import threading

import pytest

from passerby import PasserbyError
from passerby.cli.ahead import AHEAD, read_ahead


def test_every_item_comes_in_order():
    assert list(read_ahead(range(100))) == list(range(100))


def test_an_error_comes_after_the_items_before_it():
    def damaged():
        yield from range(3)
        raise PasserbyError("damaged")

    items = read_ahead(damaged())
    assert list(itertools.islice(items, 3)) == [0, 1, 2]
    with pytest.raises(PasserbyError, match="damaged"):
        next(items)


def test_an_interrupt_stops_the_reader_which_was_never_far_ahead():
    threads, turn_s = set(threading.enumerate()), sys.getswitchinterval()
    endless = itertools.count()
    items = read_ahead(endless)
    next(items)
    with pytest.raises(KeyboardInterrupt):
        items.throw(KeyboardInterrupt)
    assert next(endless) <= 1 + AHEAD
    assert set(threading.enumerate()) <= threads
    assert sys.getswitchinterval() == pytest.approx(turn_s, abs=2e-6)

import multiprocessing
import os
import signal
from itertools import count, islice
from pathlib import Path

import pytest

from passerby import PasserbyError
from passerby.cli.apart import BATCH, DecodedApart


class Numbers:
    """A source that ends as `finish` does, and notes how far it has got."""

    path, kind, topic = Path("numbers"), "scan", None

    def __init__(self, numbers, finish=lambda: None):
        self.numbers, self.finish, self.notes = numbers, finish, []

    def __iter__(self):
        for number in self.numbers:
            self.notes = [f"at {number}"]
            yield number
        self.finish()


@pytest.mark.parametrize("length", [0, 1, BATCH, 5 * BATCH + 3])
def test_every_reading_comes_in_order_with_the_last_notes(length):
    source = DecodedApart(Numbers(range(length)))
    assert list(source) == list(range(length))
    assert source.notes == [f"at {length - 1}"][:length]


def test_an_error_comes_after_the_readings_before_it():
    def damaged():
        raise PasserbyError("damaged")

    readings = iter(DecodedApart(Numbers(range(BATCH + 3), damaged)))
    assert list(islice(readings, BATCH + 3)) == list(range(BATCH + 3))
    with pytest.raises(PasserbyError, match="damaged"):
        next(readings)


def test_a_decoder_that_dies_is_not_the_end_of_the_input():
    source = Numbers(range(2 * BATCH), lambda: os.kill(os.getpid(), signal.SIGKILL))
    with pytest.raises(PasserbyError, match="numbers: its decoder was killed"):
        list(DecodedApart(source))


def test_stopping_early_stops_the_decoder():
    others = set(multiprocessing.active_children())
    readings = iter(DecodedApart(Numbers(count())))
    next(readings)
    assert set(multiprocessing.active_children()) > others
    readings.close()
    assert set(multiprocessing.active_children()) <= others

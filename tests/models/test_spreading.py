import os
import sys

import pytest

from textloop.models.errors import InputError
from textloop.models.spreading import FEWEST, spread


@pytest.fixture(autouse=True)
def many_cores(monkeypatch):
    monkeypatch.setenv("TEXTLOOP_THREADS", "3")


def test_only_a_large_job_leaves_this_process_and_its_results_keep_their_order():
    squares, places = zip(*spread(lambda number: (number**2, os.getpid()), range(FEWEST)), strict=True)
    assert list(squares) == [number**2 for number in range(FEWEST)]
    assert (os.getpid() not in places) == (sys.platform == "linux")
    assert set(spread(lambda _: os.getpid(), range(FEWEST - 1))) == {os.getpid()}


def test_the_first_refusal_reaches_the_caller_as_it_was_raised():
    def check(number):
        if number >= 700:
            raise InputError(f"row {number} is bad")

    with pytest.raises(InputError, match="row 700 is bad"):
        list(spread(check, range(FEWEST)))

"""Stopping the work that goes on behind the window."""

import multiprocessing
import signal
import time

from support.children import Child
from touchline.engine.players import background


class StoppedWhileFreed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)


def be_stopped_in_a_finalizer():
    def work(_):
        StoppedWhileFreed()
        for _ in range(1000):
            time.sleep(0.01)
        print("went on")

    _inbox, outbox = multiprocessing.Pipe(duplex=False)
    background._work(outbox, work, urgent=True)


def test_work_stops_quietly_even_if_it_is_told_to_while_freeing_something():
    ran = Child(be_stopped_in_a_finalizer).finish()
    assert (ran.status, ran.out, ran.err) == (0, "", "")

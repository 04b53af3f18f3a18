"""Workers on this machine, which end with their parent and leave nothing behind."""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

# A fork starts at once, but only on Linux is it safe to fork a process that has used numpy.
_START = "fork" if sys.platform == "linux" else "spawn"
_MOST = 61 if sys.platform == "win32" else sys.maxsize  # all that Windows can wait for


@contextmanager
def local_workers(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Leaving early stops them at once, in the middle of their tasks."""
    context = multiprocessing.get_context(_START)
    others = set(multiprocessing.active_children())
    with (
        tempfile.TemporaryDirectory(prefix="touchline-") as scratch,
        ProcessPoolExecutor(min(jobs, _MOST), context, _prepare_worker, (scratch,)) as pool,
    ):
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _prepare_worker(scratch: str) -> None:
    gc.freeze()  # a collection would write to, and so copy, every page shared with the parent
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"  # for one that has yet to import numpy
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stderr = sys.__stderr__  # the progress bar's stand-in would draw a second bar
    tempfile.tempdir = scratch  # a worker may run no finalizers, so the parent tidies up
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

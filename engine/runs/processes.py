"""Workers on this machine, which end with their parent and leave nothing behind."""

import ctypes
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
    others, jobs = set(multiprocessing.active_children()), min(jobs, _MOST)
    with (
        tempfile.TemporaryDirectory(prefix="touchline-", ignore_cleanup_errors=True) as scratch,
        ProcessPoolExecutor(jobs, context, _prepare_worker, (scratch,)) as pool,
    ):
        try:
            with ignoring_ctrl_c():
                for _ in range(jobs):
                    pool.submit(int)  # a pool spawns a worker only when a task finds none idle
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def ignoring_ctrl_c() -> Iterator[None]:
    """Children started in here leave Ctrl-C to their parent, from their first import on."""
    if threading.current_thread() is not threading.main_thread():  # which alone may set a handler
        yield
        return
    answer = signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":  # where a child inherits the console's flag, and not the handler
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    try:
        yield
    finally:
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        signal.signal(signal.SIGINT, answer)


def _prepare_worker(scratch: str) -> None:
    gc.freeze()  # a collection would write to, and so copy, every page shared with the parent
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"  # for one that has yet to import numpy
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for a pool that a thread has started
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stderr = sys.__stderr__  # the progress bar's stand-in would draw a second bar
    tempfile.tempdir = scratch  # a worker may run no finalizers, so the parent tidies up
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

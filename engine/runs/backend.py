"""joblib on anything that gives a `concurrent.futures.Future` for a task.

Its own forking backend cannot yield results as they come, and loky's workers print tracebacks
at Ctrl+C. Its Dask backend plays in this process if the cluster has one core, and waits for ever
on a task that Dask has given up.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from joblib import ParallelBackendBase

_Callback = Callable[[Future[Any]], None]


class ExecutorBackend(ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, submit: Callable[[Callable[[], Any]], Future[Any]], cores: int) -> None:
        super().__init__()
        self._submit, self._cores = submit, cores
        self._waiting: dict[Future[Any], _Callback] = {}
        self._failure: Exception | None = None
        self._lock = threading.Lock()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, self._cores)  # with one, joblib would not use the backend at all

    def submit(self, func: Callable[[], Any], callback: _Callback) -> Any:
        try:
            future = _failed(self._failure) if self._failure else self._submit(func)
        except Exception as error:  # joblib submits from callbacks, where this would be lost
            future = _failed(error)
        with self._lock:
            self._waiting[future] = callback
        future.add_done_callback(lambda done: self._answer(done, done))
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()

    def fail(self, error: Exception) -> None:
        """From any thread: every unfinished task raises this, and so does any later one."""
        with self._lock:
            self._failure, waiting = error, list(self._waiting)
        for future in waiting:
            self._answer(future, _failed(error))

    def _answer(self, task: Future[Any], outcome: Future[Any]) -> None:
        with self._lock:
            callback = self._waiting.pop(task, None)
        if callback is not None:
            callback(outcome)


def _failed(error: Exception) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(error)
    return future

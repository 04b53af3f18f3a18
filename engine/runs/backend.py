"""joblib on any executor of `concurrent.futures`.

Its own forking backend cannot yield results as they come, and loky's workers print tracebacks
at Ctrl+C. Its Dask backend plays in this process if the cluster has one core, and waits for ever
on a task that Dask has given up.
"""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from joblib import ParallelBackendBase


class ExecutorBackend(ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, executor: Executor, cores: int) -> None:
        super().__init__()
        self._executor, self._cores = executor, cores

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, self._cores)  # with one, joblib would not use the backend at all

    def submit(self, func: Callable[[], Any], callback: Callable[[Future[Any]], None]) -> Any:
        try:
            future = self._executor.submit(func)
        except Exception as error:  # joblib submits from callbacks, where this would be lost
            future = Future()
            future.set_exception(error)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()

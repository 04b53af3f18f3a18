"""Where matches are played: joblib's processes here, or a Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.support.extras import needs_extra

T = TypeVar("T")

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Workers:
    jobs: int = 1
    cluster: str | None = None  # the address of a Dask scheduler

    @property
    def in_this_process(self) -> bool:
        return self.jobs == 1 and self.cluster is None

    def check(self) -> None:
        """Refuse a cluster that cannot play."""
        if self.cluster is not None:
            with _connected(self.cluster):
                pass

    @contextmanager
    def map(
        self, work: Callable[..., T], tasks: Sequence[tuple[Any, ...]]
    ) -> Iterator[Iterator[T]]:
        """Results in the order of the tasks, each once, even if a cluster loses a worker."""
        from joblib import Parallel, delayed

        jobs = max(1, min(self.jobs, len(tasks)))
        with _local(jobs) if self.cluster is None else _connected(self.cluster) as backend:
            parallel = Parallel(jobs, backend, return_as="generator", batch_size=1)
            results = parallel(delayed(work)(*task) for task in tasks)
            try:
                yield results
            finally:
                with warnings.catch_warnings(action="ignore"):  # about tasks left undone
                    results.close()


@contextmanager
def _local(jobs: int) -> Iterator[object]:
    """A joblib backend."""
    from touchline.engine.runs.backend import ExecutorBackend
    from touchline.engine.runs.processes import local_workers

    try:
        with local_workers(jobs) as pool:
            yield ExecutorBackend(pool, jobs)
    except BrokenExecutor as error:
        raise TouchlineError(
            "--jobs: a worker was killed, perhaps for want of memory; "
            "repeat the command to resume, with fewer jobs if it happens again"
        ) from error


@contextmanager
def _connected(address: str) -> Iterator[object]:
    """A joblib backend."""
    from touchline.engine.runs.backend import ExecutorBackend

    try:
        import distributed
    except ImportError as error:
        raise InputError(f"--cluster {needs_extra('cluster')}, here and on every worker") from error
    for name in ("distributed", "distributed.client"):  # they would print tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except ValueError as error:
        raise InputError(f"--cluster {address}: {error}; write it as tcp://HOST:PORT") from error
    except OSError as error:
        raise InputError(
            f"--cluster {address}: no scheduler answered within {_CONNECT_SECONDS} s; "
            "check the address, or start one with `dask scheduler`"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError as error:
            raise TouchlineError(
                f"--cluster {address}: it has no workers; start some with `dask worker {address}`"
            ) from error
        try:
            yield ExecutorBackend(client.get_executor(pure=False), sum(client.nthreads().values()))
        except TouchlineError:
            raise
        except Exception as error:  # Dask reports a lost scheduler or worker in many ways
            raise TouchlineError(
                f"--cluster {address}: the run broke off ({error!r}); "
                "check that the scheduler runs and that each worker has Touchline, "
                "and repeat the command to resume"
            ) from error

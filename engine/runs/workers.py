"""Where matches are played: joblib's processes here, or a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from touchline.engine.errors import TouchlineError

if TYPE_CHECKING:
    from touchline.engine.runs.cluster import Cluster

T = TypeVar("T")

WAIT_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class Workers:
    jobs: int = 1
    cluster: str | None = None  # the address of a Dask scheduler
    wait: float = WAIT_SECONDS  # for a worker to join, once the cluster has lost them all
    _connection: "Cluster | None" = field(default=None, repr=False)

    @property
    def in_this_process(self) -> bool:
        return self.jobs == 1 and self.cluster is None

    @property
    def cores(self) -> int:
        return self._connection.cores if self._connection else self.jobs

    @contextmanager
    def connected(self, warn: Callable[[str], None] = lambda message: None) -> Iterator[Self]:
        """These workers, with one connection for every `map`. A cluster must be able to play."""
        if self.cluster is None or self._connection is not None:
            yield self
            return
        from touchline.engine.runs.cluster import connect

        with connect(self.cluster, self.wait, warn) as connection:
            yield replace(self, _connection=connection)

    @contextmanager
    def map(
        self, work: Callable[..., T], tasks: Sequence[tuple[Any, ...]]
    ) -> Iterator[Iterator[T]]:
        """Results in the order of the tasks, each once, even if a cluster loses a worker."""
        from joblib import Parallel, delayed

        jobs = max(1, min(self.jobs, len(tasks)))
        with (
            self.connected() as ready,
            ready._connection.backend() if ready._connection else _local(jobs) as backend,
        ):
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
            yield ExecutorBackend(pool.submit, jobs)
    except BrokenExecutor as error:
        raise TouchlineError(
            "--jobs: a worker was killed, perhaps for want of memory; "
            "repeat the command to resume, with fewer jobs if it happens again"
        ) from error

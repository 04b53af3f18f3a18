"""Where matches are played: joblib's processes here, or a Dask cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from touchline.engine.errors import InputError, TouchlineError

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

    def map(self, work: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Results in the order of the tasks, each once, even if a cluster loses a worker."""
        from joblib import Parallel, delayed, parallel_config

        calls = (delayed(work)(*task) for task in tasks)
        if self.cluster is None:
            yield from Parallel(self.jobs, return_as="generator", batch_size=1)(calls)
            return
        with _connected(self.cluster) as client, parallel_config("dask", client=client):
            yield from Parallel(-1, return_as="generator", batch_size=1)(calls)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            "--cluster needs the `cluster` extra; run `pip install '.[cluster]'` in the "
            "Touchline folder, here and on every worker"
        ) from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would print tracebacks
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
            yield client
        except TouchlineError:
            raise
        except Exception as error:  # Dask reports a lost scheduler or worker in many ways
            raise TouchlineError(
                f"--cluster {address}: the run broke off ({type(error).__name__}: {error}); "
                "check that each worker has Touchline, and repeat the command to resume"
            ) from error

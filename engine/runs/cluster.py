"""A connection to a Dask scheduler, which gives up when its workers have all gone."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.runs.backend import ExecutorBackend
from touchline.engine.support.extras import needs_extra

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 10  # for the first worker
_POLL_SECONDS = 1.0


class Cluster:
    def __init__(
        self, client: "Client", address: str, wait: float, warn: Callable[[str], None]
    ) -> None:
        self._client, self._address, self._wait, self._warn = client, address, wait, warn
        self.cores = max(2, sum(client.nthreads().values()))  # one more may yet join

    @contextmanager
    def backend(self) -> Iterator[ExecutorBackend]:
        """For joblib. Its tasks fail once there has been no worker for `wait` seconds."""
        finished = threading.Event()
        try:
            backend = ExecutorBackend(self._submit, self.cores)
            threading.Thread(target=self._watch, args=(backend, finished), daemon=True).start()
            yield backend
        except TouchlineError:
            raise
        except Exception as error:  # Dask reports a lost scheduler or worker in many ways
            raise TouchlineError(
                f"--cluster {self._address}: the run broke off ({error!r}); "
                "check that the scheduler runs and that each worker has Touchline, "
                "and repeat the command"
            ) from error
        finally:
            finished.set()

    def _submit(self, work: Callable[[], Any]) -> Future[Any]:
        """Dask's own executor fails a task whose worker dies just after handing over its result."""
        task = self._client.submit(work, pure=False)

        async def result() -> Any:
            return await self._client.gather(task, asynchronous=True)

        loop: Any = self._client.loop  # Tornado's
        return asyncio.run_coroutine_threadsafe(result(), loop.asyncio_loop)

    def _watch(self, backend: ExecutorBackend, finished: threading.Event) -> None:
        place, deadline = f"--cluster {self._address}", math.inf
        while not finished.wait(_POLL_SECONDS):
            with suppress(Exception):  # a lost scheduler fails the tasks itself
                if self._client.nthreads():
                    if deadline < math.inf:
                        self._warn(f"{place}: a worker has joined, and the run goes on.")
                    deadline = math.inf
                elif deadline == math.inf:
                    deadline = time.monotonic() + self._wait
                    self._warn(
                        f"{place}: every worker has gone. "
                        f"The run will stop unless one joins within {self._wait:g} s."
                    )
            if time.monotonic() >= deadline:
                backend.fail(
                    TouchlineError(
                        f"{place}: it has had no workers for {self._wait:g} s; start some with "
                        f"`dask worker {self._address}`, and repeat the command. "
                        "Finished games are kept in its results and logs"
                    )
                )
                return


@contextmanager
def connect(address: str, wait: float, warn: Callable[[str], None]) -> Iterator[Cluster]:
    """Refuses a cluster that cannot play."""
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
        yield Cluster(client, address, wait, warn)

"""Where work that comes a presentation at a time is done: on this machine's cores, or on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

from .errors import ClusterError

MOST_THREADS = 8
PATIENCE = 15
"""Seconds, for the scheduler to answer, and for a worker to come when it has none."""


class Workers(NamedTuple):
    executor: Executor
    threads: int
    check: Callable[[], object] = lambda: None
    """Raises if there is nobody left to wait for."""

    def map[Item, Result](self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and only a little ahead of the reader, so that results do not pile up."""
        running = deque()
        for item in items:
            running.append(self.executor.submit(partial(job, item)))  # Dask would search a bare item for its own
            if len(running) > 2 * self.threads:
                yield self._result(running.popleft())
        while running:
            yield self._result(running.popleft())

    def _result[Result](self, future: Future[Result]) -> Result:
        while not wait([future], timeout=1).done:  # once polars is imported, Ctrl-C does not end a wait with no limit
            self.check()
        return future.result()


def open_workers(scheduler: str | None) -> AbstractContextManager[Workers]:
    return _cluster(scheduler) if scheduler else _threads()


@contextmanager
def _threads() -> Iterator[Workers]:
    from threadpoolctl import threadpool_info

    count = min([MOST_THREADS, *(each["num_threads"] for each in threadpool_info())])
    pool = ThreadPoolExecutor(count)
    try:
        yield Workers(pool, count)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        import dask.config
        from distributed import Client, KilledWorker
    except ImportError:
        raise ClusterError("--scheduler needs Dask. Install learngraph again with its extra, [dask].") from None
    try:
        client: Any = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise ClusterError(f"No Dask scheduler can be reached at {address}: {error}") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would print tracebacks for what is told below
    # A job carries its own arrays, so that the scheduler can give it to another worker if one is lost.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        try:
            (check := partial(_await_a_worker, client, address))()
            _check_versions(client)
            yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())), check)
        except KilledWorker:
            raise ClusterError("A job killed one worker after another. Give each worker more memory.") from None
        except CancelledError:
            raise ClusterError(f"The Dask scheduler at {address} was lost. Start it, and run this again.") from None


def _await_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, PATIENCE)
    except TimeoutError:
        raise ClusterError(f"The scheduler has no workers. Start some with: dask worker {address}") from None
    except (OSError, RuntimeError, AttributeError):  # which of them depends on how far the client has shut down
        raise CancelledError from None


def _check_versions(client: Any) -> None:
    ours = version("learngraph")
    for worker, theirs in client.run(version, "learngraph", on_error="return").items():
        if theirs != ours and not isinstance(theirs, OSError):  # which is from a worker that has just gone
            raise ClusterError(f"The worker at {worker} does not have learngraph {ours}. Install that there.")

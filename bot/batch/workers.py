"""Results in the file's order, from this process, a pool of processes or a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any

from bot.batch.applicants import Entry
from bot.batch.job import Job, Result
from bot.errors import KyunError

Results = Generator[Result, None, None]

_CHUNK = 8
_WORTH_A_POOL = 64  # A shorter file is done before a pool would have started.
_CHUNKS_AHEAD = 4  # For each worker. This bounds memory however slowly the output is read.
_CONNECT_SECONDS = 10

_worker_job: Job  # Set once in each process of a pool.


def results(
    job: Job, entries: Iterator[Entry], *, jobs: int | None = None, dask: str | None = None
) -> Results:
    """`jobs=None` uses every core, unless the file is short."""
    if dask:
        yield from _on_cluster(job, entries, dask)
        return
    enough = _CHUNK if jobs else _WORTH_A_POOL
    first: list[Entry] = []
    try:
        first.extend(islice(entries, enough + 1))
    except KyunError:
        yield from map(job.result, first)
        raise
    if jobs == 1 or len(first) <= enough:
        yield from map(job.result, chain(first, entries))
    else:
        yield from _in_pool(job, chain(first, entries), jobs)


def _in_order(submit: Callable[[list[Entry]], Any], entries: Iterator[Entry], workers: int) -> Results:
    pending: deque[Any] = deque()
    unreadable = None
    while not unreadable:
        chunk: list[Entry] = []
        try:
            chunk.extend(islice(entries, _CHUNK))
        except KyunError as error:
            unreadable = error  # Raised once every row above it is out.
        if not chunk:
            break
        pending.append(submit(chunk))
        if len(pending) >= _CHUNKS_AHEAD * workers:
            yield from pending.popleft().result()
    while pending:
        yield from pending.popleft().result()
    if unreadable:
        raise unreadable


def _in_pool(job: Job, entries: Iterator[Entry], jobs: int | None) -> Results:
    # joblib's executor, and not Parallel, which works ahead of a slow reader without limit.
    from joblib import cpu_count
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    workers = jobs or cpu_count()
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(job, os.getpid()))

    def submit(chunk: list[Entry]) -> Any:
        with _interrupts_held():
            return pool.submit(_pool_task, chunk)

    try:
        yield from _in_order(submit, entries, workers)
    except BrokenProcessPool:
        raise KyunError(
            "A worker process was killed, perhaps for want of memory. Try fewer --jobs."
        ) from None
    finally:
        # Workers finish the few chunks in hand: killing them now could leave a queue half written.
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts in here inherits the hold, so Ctrl+C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it later would lift the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(job: Job, parent: int) -> None:
    global _worker_job
    _worker_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and the parent decides.
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _pool_task(chunk: list[Entry]) -> list[Result]:
    return list(map(_worker_job.result, chunk))


def _on_cluster(job: Job, entries: Iterator[Entry], address: str) -> Results:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise KyunError("--dask needs the extra: pip install 'kyun[dask]'") from None
    from concurrent.futures import CancelledError

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise KyunError(f"No Dask scheduler answers at {address!r}.") from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        shared = client.scatter(job, broadcast=True, hash=False)
        threads = sum(client.nthreads().values())
        yield from _in_order(
            lambda chunk: client.submit(_cluster_task, shared, chunk, pure=False), entries, threads
        )
    except TimeoutError:
        raise KyunError(f"The Dask cluster at {address!r} has no workers.") from None
    except (KilledWorker, CancelledError):
        raise KyunError(f"The Dask cluster at {address!r} lost the work. Do its workers have Kyun?") from None
    finally:
        with suppress(OSError):
            client.close()


def _cluster_task(job: Job, chunk: list[Entry]) -> list[Result]:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return list(map(job.result, chunk))

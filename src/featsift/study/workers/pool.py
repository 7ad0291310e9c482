"""Warm worker processes. Each is an executor of its own, so that a crash fails only its job."""

import os
import re
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import LifoQueue

from loky import BrokenProcessPool, ProcessPoolExecutor

from featsift.study.resources import ONE_BLAS_THREAD
from featsift.study.workers import worker
from featsift.study.workers.worker import Call, Failure

STARTED_AHEAD = 8  # further workers start when there is work for them

SAME_HASHES = {"PYTHONHASHSEED": "0"}  # so that a user's code walks its sets in one order
# A worker that has grown by so many bytes is replaced.
RENEWAL = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"}
# glibc would give each call's arrays back to the system, and fault their pages in for the next.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
# A user's selectors.py must not hide the standard library's, and a kill is no leak to warn of.
AT_START = {"PYTHONSAFEPATH": "1", "PYTHONWARNINGS": "ignore:resource_tracker"}


class Pool:
    """Runs batches of calls in order, as many at once as there are workers and memory for."""

    def __init__(self, n_workers: int, memory_mb: int) -> None:
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        self._memory_mb = memory_mb
        self._claimed_mb, self._memory_freed = 0, threading.Condition()
        self._starting = threading.Lock()
        self._threads = ThreadPoolExecutor(n_workers)
        self._started: list[ProcessPoolExecutor] = []
        self._idle: LifoQueue[ProcessPoolExecutor | None] = LifoQueue()
        for number in reversed(range(n_workers)):
            self._idle.put(self._start_worker() if number < STARTED_AHEAD else None)

    def submit(self, calls: list[Call], memory_mb: int) -> Future[Failure | None]:
        """Have one worker make the calls in turn, up to the first that fails."""
        return self._threads.submit(self._run, calls, min(memory_mb, self._memory_mb))

    def kill(self) -> None:
        """End the workers now, with all that they have started."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for executor in self._started:
            executor.shutdown(kill_workers=True)

    def _run(self, calls: list[Call], memory_mb: int) -> Failure | None:
        with self._claiming(memory_mb):
            executor = self._idle.get() or self._start_worker()
            try:
                return executor.submit(worker.run, calls).result()
            except BrokenProcessPool as error:
                executor = None
                ending = re.search(r"\{(\w+\(-?\d+\))", str(error))
                how = f" with {ending[1]}" if ending else ""
                return Failure(f"its process ended{how}: it crashed, or ran out of memory")
            finally:
                self._idle.put(executor)

    @contextmanager
    def _claiming(self, memory_mb: int) -> Iterator[None]:
        with self._memory_freed:
            self._memory_freed.wait_for(lambda: self._claimed_mb + memory_mb <= self._memory_mb)
            self._claimed_mb += memory_mb
        try:
            yield
        finally:
            with self._memory_freed:
                self._claimed_mb -= memory_mb
                self._memory_freed.notify_all()

    def _start_worker(self) -> ProcessPoolExecutor:
        # The executor also starts helper processes, which get this process's own environment.
        with self._starting, _environment(AT_START):
            executor = ProcessPoolExecutor(
                1,
                initializer=worker.start,
                initargs=(os.getpid(),),
                env=ONE_BLAS_THREAD | SAME_HASHES | RENEWAL | KEEP_FREED_MEMORY | AT_START,
            )
            executor.submit(os.getpid)
        self._started.append(executor)
        return executor


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    added = {name: value for name, value in variables.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]

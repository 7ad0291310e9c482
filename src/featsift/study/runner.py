"""What a rule's `run` does: hand the job's step to the workers, and put its outputs in place."""

import math
import os
import shutil
import signal
import threading
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from featsift.core.errors import InputError
from featsift.core.files import atomic
from featsift.study.cache.digests import state_of
from featsift.study.cache.outputs import remove_superseded, write_key
from featsift.study.job import Job
from featsift.study.resources import Limits, worker_mb
from featsift.study.workers.worker import Call, Failure, describe

if TYPE_CHECKING:
    from featsift.study.workers.pool import Pool

LOCK = Path(".snakemake/featsift/run.lock")
NOT_FOR_STEPS = ("key", "code")  # the output and input that tell whether a report is current


class StepFailed(Exception):
    """Stops a job. The details are in its log."""


class Runner:
    """Snakemake runs each job in a thread, which waits here for the workers."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.failures: dict[str, str] = {}  # each message, with its cures
        self._pool: Pool | None = None
        self._making_pool = threading.Lock()
        self._held = ExitStack()

    def run(
        self, job: Job, inputs: Any, outputs: Any, log: Any, each: Iterable[dict[str, int]] = ({},)
    ) -> None:
        """Call the step once for `each` set of keywords. Outputs appear whole or not at all."""
        log_file = Path(log[0])
        try:
            failure = self._run(job, inputs, outputs, log_file, each)
        except OSError as error:
            failure = describe(error)
        if failure:
            message = _explained(failure, job, log_file)
            self.failures[message] = failure.cures
            raise StepFailed(message)

    def begin(self, *, local: bool) -> None:
        """Take a lock that the operating system releases however the process ends."""
        from filelock import FileLock, Timeout

        try:
            self._held.enter_context(FileLock(LOCK, blocking=False, thread_local=False))
        except Timeout:
            raise SystemExit(
                "Another featsift run is working in this folder. Wait for it to end, or stop it."
            ) from None
        if local and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, self._stop)
            signal.signal(signal.SIGTERM, self._stop)
        if not local:
            self.limits = self.limits._replace(workers=1)  # for the few jobs that stay here
        self._workers()
        for folder in ("results", "reports", "data/raw"):
            for leftover in list(Path(folder).rglob(".partial-*")):
                shutil.rmtree(leftover, ignore_errors=True)

    def end(self) -> None:
        if self._pool:
            self._pool.kill()

    def failure_report(self) -> str:
        """All failures of this run in one message."""
        lines = sorted(f"- {message}" for message in self.failures)
        cures = filter(None, dict.fromkeys(self.failures.values()))
        closing = "Finished work is kept, and the studies that do not depend on this are complete."
        return "\n".join(["featsift could not finish:", *lines, *cures, closing])

    def _run(
        self, job: Job, inputs: Any, outputs: Any, log: Path, each: Iterable[dict[str, int]]
    ) -> Failure | None:
        arguments: dict[str, Any] = {} if job.settings is None else {"settings": job.settings}
        for name, value in inputs.items():
            if value and name not in NOT_FOR_STEPS:
                arguments[name] = Path(value) if isinstance(value, str) else list(map(Path, value))
        if job.files:  # with those that Snakemake cannot take as inputs
            arguments["files"] = job.files
        made = {name: path for name, path in outputs.items() if name not in NOT_FOR_STEPS}
        log.write_bytes(b"")
        try:
            with ExitStack() as drafts:
                for name, path in made.items():
                    arguments[name] = drafts.enter_context(atomic(Path(path)))
                    if not Path(path).suffix:
                        arguments[name].mkdir()
                calls = [_call_for(job, arguments, keywords, log) for keywords in each]
                # Handing over a call costs about as much as a small fold. Users' folds may be long.
                n_batches = len(calls) if job.is_foreign else self.limits.workers
                self._call(_batches(calls, n_batches), worker_mb(job, inputs))
                _require_unchanged(job)
        except _Failed as failed:
            return failed.failure
        if key_file := outputs.get("key"):
            write_key(Path(key_file), job.key, map(Path, made.values()))
        for path in (log, *map(Path, made.values())):
            remove_superseded(path)
        return None

    def _call(self, batches: list[list[Call]], megabytes: int) -> None:
        futures = [self._workers().submit(calls, megabytes) for calls in batches]
        for future in futures:
            if failure := future.result():
                wait([other for other in futures if not other.cancel()])
                raise _Failed(failure)

    def _workers(self) -> "Pool":
        from featsift.study.workers.pool import Pool  # a run with nothing to do needs none

        with self._making_pool:
            if self._pool is None:
                self._pool = Pool(self.limits.workers, self.limits.memory_mb)
            return self._pool

    def _stop(self, number: int, _: object) -> None:
        """Snakemake would wait for the running jobs. Leaving at once loses nothing finished."""
        os.write(2, b"\nStopped. The same command goes on from here.\n")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # the jobs that fail now are no news
        self.end()
        os._exit(128 + number)


class _Failed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def _call_for(job: Job, arguments: dict[str, Any], keywords: dict[str, int], log: Path) -> Call:
    name = " ".join([job.step, job.key, *(f"{key}={value}" for key, value in keywords.items())])
    return Call(
        job.step,
        arguments | keywords,
        log,
        job.own_code,
        name,
        f"{job.dataset}: " if job.dataset else "",
    )


def _batches(calls: list[Call], most: int) -> list[list[Call]]:
    length = math.ceil(len(calls) / most)
    return [calls[first : first + length] for first in range(0, len(calls), length)]


def _require_unchanged(job: Job) -> None:
    """Else the result of the new file would be kept under the key of the old one."""
    for path, state in job.states.items():
        if state_of(path) != state:
            raise _Failed(describe(InputError(f"{path} changed during the run. Run again.")))


def _explained(failure: Failure, job: Job, log: Path) -> str:
    where = f"{job.dataset}: " if job.dataset else ""
    remarks = [f"while {job.doing}"] if job.doing else []
    if failure.has_details:
        remarks.append(f"details: {log}")
    return where + failure.message + (f" ({'; '.join(remarks)})" if remarks else "")

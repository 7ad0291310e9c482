"""What happens inside a worker process."""

import gc
import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from featsift.core.errors import InputError
from featsift.evaluation.folder import make_importable

_terminal, _log = logging.StreamHandler(), logging.StreamHandler()


class Call(NamedTuple):
    """A step's `run`, for one fold or part of a job."""

    step: str
    arguments: dict[str, Any]
    log: Path
    own_code: list[Path]  # the user's source files
    name: str  # in the log
    title: str  # leads its reports of progress


class Failure(NamedTuple):
    message: str
    has_details: bool = True  # in the log
    cures: str = ""


def start(run_pid: int) -> None:
    """Prepare a new worker, and load what nearly every step needs."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the run handles Ctrl-C
    guard = [sys.executable, "-m", "featsift.study.workers.guard", str(run_pid), str(os.getpid())]
    subprocess.Popen(guard, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    del os.environ["PYTHONSAFEPATH"]  # users' own scripts start as usual
    multiprocessing.set_start_method(None, force=True)  # and so do their own pools
    make_importable()

    # Progress goes to the run's own output as well as to the job's log.
    _terminal.setStream(os.fdopen(os.dup(2), "w", errors="backslashreplace"))
    logger = logging.getLogger("featsift")
    logger.handlers, logger.level = [_terminal, _log], logging.INFO

    gc.disable()  # each full collection would walk all that numba and SciPy load
    import_module("featsift.evaluation.run")
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()


def run(calls: list[Call]) -> Failure | None:
    for call in calls:
        if failure := _run_one(call):
            return failure
    return None


def _run_one(call: Call) -> Failure | None:
    _terminal.setFormatter(
        logging.Formatter("%(title)s%(message)s", defaults={"title": call.title})
    )
    try:
        afresh = _imported_afresh(call.own_code) if call.own_code else nullcontext()
        with _output_to(call.log), afresh:
            started = time.process_time()
            step = import_module(f"featsift.study.steps.{call.step}")
            step.run(**call.arguments)
            os.write(1, f"{call.name} took {time.process_time() - started:.3f} CPU s\n".encode())
    except BaseException as error:
        with suppress(OSError), call.log.open("a", encoding="utf-8") as log:
            traceback.print_exc(file=log)
        return describe(error)
    return None


def describe(error: BaseException) -> Failure:
    if isinstance(error, InputError):
        return Failure(str(error), error.__cause__ is not None, getattr(error, "CURES", ""))
    if isinstance(error, OSError):
        return Failure(f"a file could not be read or written: {error}", has_details=False)
    return Failure(f"{type(error).__name__}: {error}")


@contextmanager
def _imported_afresh(own_code: list[Path]) -> Iterator[None]:
    """What a user's module keeps between fits, such as a generator, must not reach the next call.

    Results would depend on which worker had run what.
    """
    before, sources = set(sys.modules), {file.resolve() for file in own_code}
    try:
        yield
    finally:
        for name in sys.modules.keys() - before:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if file and file.endswith(".py") and Path(file).resolve() in sources:
                del sys.modules[name]


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """Send all that is printed to the log, also by compiled code and by child processes."""
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    # New streams, since the last call may have closed or replaced them.
    sys.stdout, sys.stderr = (
        os.fdopen(number, "w", 1, "utf-8", "backslashreplace", closefd=False) for number in (1, 2)
    )
    _log.stream = sys.stderr
    try:
        yield
    finally:
        with suppress(OSError, ValueError):
            sys.stdout.flush()

"""A process for each core, for work that holds the GIL.

loky starts them without running the user's main module again, so a script needs no guard.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection

from loky import ProcessPoolExecutor

from kabale._errors import KabaleError
from kabale._runs.results.rows import Rows
from kabale._runs.spec import Job
from kabale._runs.workers.pickling import pack, unpack
from kabale._runs.workers.pools import Pool
from kabale._runs.workers.worker import Block, Worker
from kabale._stopping import StopFlag

_MAX_ON_WINDOWS = 61  # loky starts no more there, and `start` would wait for the rest


@contextmanager
def processes(job: Job, workers: int) -> Iterator[Pool]:
    workers = min(workers, _MAX_ON_WINDOWS) if sys.platform == "win32" else workers
    parcel, (far_end, near_end) = pack(job), Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, initializer=_begin, initargs=(parcel, far_end))

    def start() -> None:
        ready: set[int] = set()
        while len(ready) < workers:
            with _ctrl_c_held_back():
                calls = [executor.submit(_get_ready) for _ in range(workers)]
            ready.update(call.result() for call in calls)

    with far_end, near_end:
        try:
            yield Pool(start, partial(executor.submit, _play), lambda: workers, _reporting_deaths)
        finally:
            executor.shutdown(kill_workers=True)


@contextmanager
def _reporting_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise KabaleError(
            "a worker process died: a strategy crashed it, or memory ran out (try fewer workers)"
        ) from error


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Processes that start meanwhile inherit the mask, so Ctrl-C cannot hit their imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


# The rest runs in the worker processes.

_parcel: bytes


def _begin(parcel: bytes, lifeline: Connection) -> None:
    global _parcel
    _parcel = parcel
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what a strategy prints must not land in the JSON
    threading.Thread(target=_exit_with, args=[lifeline], daemon=True).start()


def _exit_with(lifeline: Connection) -> None:
    """A parent that is killed outright cannot end its workers, but its end of the pipe closes."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


@cache
def _this_worker() -> Worker:
    return Worker(unpack(_parcel), StopFlag())


def _get_ready() -> int:
    _this_worker()
    time.sleep(0.01)  # so that one process does not answer every call
    return os.getpid()


def _play(block: Block) -> Rows:
    return _this_worker().play(block)

"""A process for each core, for work that holds the GIL.

loky starts them without running the user's main module again, so a script needs no guard.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from typing import cast

import cloudpickle
from loky import ProcessPoolExecutor

from kabale._errors import InputError, KabaleError
from kabale._players.user import UserStrategy
from kabale._players.user_files import is_library
from kabale._runs.deals import Block
from kabale._runs.rows import Rows
from kabale._runs.spec import Job
from kabale._runs.workers.worker import Pool, Worker
from kabale._stopping import StopFlag

_MAX_ON_WINDOWS = 61  # loky starts no more there, and we would wait for the rest
_THREAD_LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
"""Or a strategy's libraries would start a thread for every core in every process."""


@contextmanager
def processes(parcel: bytes, workers: int) -> Iterator[Pool]:
    """`parcel` is the pickled job."""
    workers = min(workers, _MAX_ON_WINDOWS) if sys.platform == "win32" else workers
    threads = {name: os.environ.get(name, "1") for name in _THREAD_LIMITS}
    far_end, near_end = Pipe(duplex=False)
    executor = ProcessPoolExecutor(
        workers, initializer=_begin, initargs=(parcel, far_end), env=threads
    )
    with far_end, near_end:
        try:
            ready: set[int] = set()
            while len(ready) < workers:
                with _ctrl_c_held_back():
                    calls = [executor.submit(_get_ready) for _ in range(workers)]
                ready.update(call.result() for call in calls)
            yield Pool(partial(executor.submit, _play), lambda: workers)
        except BrokenExecutor as error:
            raise KabaleError(
                "a worker process died: a strategy crashed it, or memory ran out "
                "(try fewer workers)"
            ) from error
        finally:
            executor.shutdown(kill_workers=True)


def pickled(job: Job) -> bytes:
    """A user's function goes by value if it can: a worker may lack its module."""
    functions = [each.code for each in job.strategies if isinstance(each, UserStrategy)]
    names = {getattr(each, "__module__", "") for each in functions} & sys.modules.keys()
    with ExitStack() as by_value:
        for name in names - cloudpickle.list_registry_pickle_by_value():
            if not is_library(name):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                by_value.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        with suppress(Exception):
            return bytes(cloudpickle.dumps(job))
    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise InputError(
            f"a strategy cannot be sent to other processes ({error}): "
            "put it in a file and give it as file.py:name, or use workers=1"
        ) from error


def unpickled(parcel: bytes) -> Job:
    try:
        return cast(Job, pickle.loads(parcel))
    except Exception as error:
        raise KabaleError(f"a worker cannot load the strategies: {error}") from error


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
    return Worker(unpickled(_parcel), StopFlag())


def _get_ready() -> int:
    _this_worker()
    time.sleep(0.01)  # so that one process does not answer every call
    return os.getpid()


def _play(block: Block) -> Rows:
    return _this_worker().play(block)

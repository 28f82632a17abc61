"""Play blocks on a dask.distributed cluster. Only the client writes anything."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from typing import Any

from kabale._errors import InputError, KabaleError
from kabale._runs.deals import Block
from kabale._runs.rows import Rows
from kabale._runs.spec import Job
from kabale._runs.terminal import note
from kabale._runs.workers.processes import pickled, unpickled
from kabale._runs.workers.worker import Pool, Worker
from kabale._stopping import StopFlag, Stopped
from kabale._version import __version__

CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 2  # workers come and go


def cluster(job: Job, scheduler: Any, held: ExitStack) -> AbstractContextManager[Pool]:
    """Connect now, for as long as `held`. A Client, unlike an address, is the caller's to close."""
    try:
        from distributed import Client
    except ImportError:
        raise KabaleError("a cluster needs Dask: install kabale with its extra `cluster`") from None
    sources = _sources(job)
    parcel = pickled(job)
    if not isinstance(scheduler, Client):
        scheduler = _connect(scheduler)
        held.callback(_disconnect, scheduler)
    return _pool(scheduler, sources, parcel)


@contextmanager
def _pool(client: Any, sources: str, parcel: bytes) -> Iterator[Pool]:
    from distributed import KilledWorker

    run = uuid.uuid4().hex
    executor = client.get_executor(pure=False)
    task = _play, run, __version__, sources, parcel
    threads_in = lru_cache(1)(lambda period: max(1, sum(client.nthreads().values())))
    try:
        workers = client.nthreads()
        if not workers:
            note("The cluster has no workers yet. Waiting for one to join.")
        while not workers:
            time.sleep(0.1)
            workers = client.nthreads()
        get_ready = partial(client.submit, *task, Block(range(0)), pure=False)
        client.gather([get_ready(workers=each, allow_other_workers=True) for each in workers])
        submit = partial(executor.submit, *task)
        yield Pool(submit, lambda: threads_in(time.monotonic() // _RECOUNT_SECONDS))
    except KabaleError:
        raise
    except KilledWorker as error:
        raise KabaleError(
            "Dask gave up on some deals, since the workers that played them kept dying: "
            "a strategy crashes on them, or memory runs out"
        ) from error
    except CancelledError as error:
        raise KabaleError("the Dask scheduler went away, or cancelled the run") from error
    except Exception as error:
        raise KabaleError(
            f"the cluster failed ({type(error).__name__}: {error}). Check that the scheduler "
            f"is up, and that it and every worker have kabale {__version__}"
        ) from error
    finally:
        with suppress(Exception):  # the cluster may be gone, and the run's own error matters more
            if client.status == "running":
                executor.shutdown(wait=False)
                # Cancelling a task does not reach a kernel that is already running.
                client.run(_halt, run, on_error="ignore", callback_timeout=0.5)


def _disconnect(client: Any) -> None:
    log = logging.getLogger("distributed.client")
    was_disabled = log.disabled
    log.disabled = True  # it logs a traceback if cut off
    with suppress(Exception):
        client.close(timeout=1)
    log.disabled = was_disabled


def _connect(scheduler: Any) -> Any:
    from distributed import Client
    from distributed.comm import get_address_host

    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address or a Dask Client, not {scheduler!r}")
    connection: Future[Any] = Future()

    def connect() -> None:
        try:
            get_address_host(scheduler)  # a Client is slow to give up on a malformed address
            connection.set_result(Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            connection.set_exception(error)

    # A Client that Ctrl-C hits while it connects holds up the exit for many seconds.
    threading.Thread(target=connect, daemon=True).start()
    fault = connection.exception()
    if fault:
        raise KabaleError(f"cannot reach a Dask scheduler at {scheduler}: {fault}") from fault
    return connection.result()


def _sources(job: Job) -> str:
    """The versions of the job's searches and players, and the digests of any trained weights."""
    return "; ".join(f"{each.name}: {each.source(job.settings.game)}" for each in job.strategies)


# The rest runs on the cluster's workers.

_thread = threading.local()
_stop_flags: dict[str, StopFlag] = {}


def _play(run: str, version: str, sources: str, parcel: bytes, block: Block) -> Rows | None:
    """The rows of a block; None if it is empty or the run has ended."""
    stop = _stop_flags.setdefault(run, StopFlag())
    if getattr(_thread, "run", None) != run:
        _agree(f"kabale {__version__}", f"kabale {version}")
        job = unpickled(parcel)
        _agree(_sources(job), sources)
        _thread.worker = Worker(job, stop)
        _thread.run = run
    with suppress(Stopped):
        if block.offsets and not stop.is_set():
            rows: Rows = _thread.worker.play(block)
            return rows
    return None


def _agree(on_worker: str, on_client: str) -> None:
    if on_worker != on_client:
        raise KabaleError(f"a worker has {on_worker}, and this machine has {on_client}")


def _halt(run: str) -> None:
    _stop_flags.setdefault(run, StopFlag()).set()

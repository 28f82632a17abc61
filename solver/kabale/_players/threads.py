"""How many cores there are, and compiled work on all of them."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import local
from typing import Any

from kabale._errors import whole_number
from kabale._stopping import StopFlag

MAX_WORKERS = 1024


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def threads(workers: int | None, make: Callable[[StopFlag], Any]) -> Iterator[Callable[..., Any]]:
    """Gives a `map` whose function first gets its thread's own tool. Leaving stops all the work."""
    workers = cores() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
    stop = StopFlag()
    own = local()

    def with_tool(work: Callable[..., Any], item: Any) -> Any:
        own.tool = getattr(own, "tool", None) or make(stop)
        return work(own.tool, item)

    pool = ThreadPoolExecutor(workers)
    try:
        yield lambda work, items: pool.map(lambda item: with_tool(work, item), items)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)

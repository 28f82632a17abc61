"""Workers on this machine, and the loop that keeps any pool of workers busy."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from queue import SimpleQueue

from kabale._runs.results.rows import Rows
from kabale._runs.spec import Job
from kabale._runs.workers.worker import Block, Worker
from kabale._stopping import StopFlag

POLL_SECONDS = 0.1
BLOCK_SECONDS = 0.05
"""How long a block should take: long beside the cost of handing it over, and no longer."""
# While a hard deal holds up one block, later ones wait in memory. These bound how many.
_MAX_DEALS_WAITING = 1 << 23
_MAX_BLOCKS_WAITING = 1 << 14

Heartbeat = Callable[[int], None]
"""It is told several times a second how many more deals are done. It may raise."""


@dataclass(frozen=True)
class Pool:
    """`threads`, `processes` and `cluster` each give one, and drop its work when they are left."""

    start: Callable[[], None]
    """Returns when the workers are ready to play."""
    submit: Callable[[Block], Future[Rows]]
    size: Callable[[], int]
    """How many blocks can be played at once."""
    reporting_faults: Callable[[], AbstractContextManager[None]] = nullcontext
    """Puts this pool's own kinds of failure into words."""
    block_seconds: float = BLOCK_SECONDS

    def play(self, blocks: Iterable[Block], heartbeat: Heartbeat) -> Iterator[Rows]:
        """The rows of each block, in the order given."""
        with self.reporting_faults():
            yield from self._in_order(blocks, heartbeat)

    def _in_order(self, blocks: Iterable[Block], heartbeat: Heartbeat) -> Iterator[Rows]:
        remaining = iter(blocks)
        queue: deque[tuple[Future[Rows], int]] = deque()
        running: dict[Future[Rows], int] = {}
        queued_deals = 0
        while True:
            while (
                len(running) < 3 * self.size()
                and len(queue) < _MAX_BLOCKS_WAITING
                and queued_deals < _MAX_DEALS_WAITING
                and (block := next(remaining, None))
            ):
                future = self.submit(block)
                running[future] = len(block)
                queue.append((future, len(block)))
                queued_deals += len(block)
            if not queue:
                return
            finished = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
            heartbeat(sum(running.pop(future) for future in finished))
            while queue and queue[0][0] not in running:
                future, deals = queue.popleft()
                queued_deals -= deals
                yield future.result()


@contextmanager
def threads(job: Job, workers: int) -> Iterator[Pool]:
    """For compiled players, which release the GIL.

    Python's own executor waits for its threads at exit, so a user's strategy that never
    returned would make Ctrl-C useless. These threads are daemons.
    """
    stop, tasks = StopFlag(), SimpleQueue[tuple[Block, Future[Rows]] | None]()
    started: list[threading.Thread] = []

    def serve(worker: Worker) -> None:
        while (task := tasks.get()) and not stop.is_set():
            block, future = task
            try:
                future.set_result(worker.play(block))
            except BaseException as error:
                future.set_exception(error)

    def start() -> None:
        for _ in range(workers):
            thread = threading.Thread(target=serve, args=[Worker(job, stop)], daemon=True)
            thread.start()
            started.append(thread)

    def submit(block: Block) -> Future[Rows]:
        future: Future[Rows] = Future()
        tasks.put((block, future))
        return future

    try:
        yield Pool(start, submit, lambda: workers, block_seconds=BLOCK_SECONDS)
    finally:
        stop.set()
        for _ in started:
            tasks.put(None)
        deadline = time.monotonic() + 0.25
        for thread in started:
            thread.join(max(0, deadline - time.monotonic()))

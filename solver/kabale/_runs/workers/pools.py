"""Workers on this machine, and the loop that keeps any pool of workers busy."""

from __future__ import annotations

import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from queue import SimpleQueue

from kabale._runs.results.rows import Rows
from kabale._runs.spec import Job
from kabale._runs.workers.worker import Block, Worker

POLL_SECONDS = 0.1
# While a hard deal holds up one block, later ones wait in memory. These bound how many.
_MAX_DEALS_WAITING = 1 << 23
_MAX_BLOCKS_WAITING = 1 << 14


class Pool(ABC):
    block_seconds = 0.05
    """How long a block should take: long beside the cost of handing it over, and no longer."""

    @abstractmethod
    def start(self) -> None:
        """Return when the workers are ready to play."""

    @abstractmethod
    def size(self) -> int:
        """How many blocks can be played at once."""

    @abstractmethod
    def submit(self, block: Block) -> Future[Rows]:
        """Queue a block."""

    @abstractmethod
    def close(self) -> None:
        """Drop all work, at once."""

    def rows_of(self, future: Future[Rows]) -> Rows:
        """The rows of a finished block. A pool puts its own kinds of failure into words here."""
        return future.result()

    def play(self, blocks: Iterable[Block], heartbeat: Callable[[int], None]) -> Iterator[Rows]:
        """The rows of each block, in the order given.

        `heartbeat` is told several times a second how many more deals are done. It may raise.
        """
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
                yield self.rows_of(future)


class ThreadPool(Pool):
    """For compiled players, which release the GIL.

    Python's own executor waits for its threads at exit, so a user's strategy that never
    returned would make Ctrl-C useless. These threads are daemons.
    """

    def __init__(self, job: Job, workers: int) -> None:
        from kabale._engine.budget import StopFlag

        self._job = job
        self._workers = workers
        self._stop = StopFlag()
        self._tasks: SimpleQueue[tuple[Block, Future[Rows]] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        for _ in range(self._workers):
            worker = Worker(self._job, self._stop)
            thread = threading.Thread(target=self._serve, args=[worker], daemon=True)
            thread.start()
            self._threads.append(thread)

    def size(self) -> int:
        return self._workers

    def submit(self, block: Block) -> Future[Rows]:
        future: Future[Rows] = Future()
        self._tasks.put((block, future))
        return future

    def close(self) -> None:
        self._stop.set()
        for _ in self._threads:
            self._tasks.put(None)
        deadline = time.monotonic() + 0.25
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _serve(self, worker: Worker) -> None:
        while (task := self._tasks.get()) and not self._stop.is_set():
            block, future = task
            try:
                future.set_result(worker.play(block))
            except BaseException as error:
                future.set_exception(error)

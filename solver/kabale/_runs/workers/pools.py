"""Choose a pool of workers for a job, cut the deals into blocks, and keep the pool busy."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from multiprocessing import current_process
from queue import SimpleQueue

from kabale._players.threads import cores
from kabale._runs.deals import Block
from kabale._runs.rows import Rows
from kabale._runs.spec import Job, RunOptions
from kabale._runs.terminal import CtrlC
from kabale._runs.workers.worker import Pool, Worker
from kabale._stopping import StopFlag

# How long a block should take: long beside the cost of handing it over, and no longer.
BLOCK_SECONDS = 0.05
_CLUSTER_BLOCK_SECONDS = 0.4
_MIN_BLOCKS = 64
# Guesses at the time that a deal takes. They set the size of blocks and nothing else.
_SECONDS_TO_VERIFY = 2e-3
_SECONDS_TO_PROVE = 1e-2
_SECONDS_TO_DEAL_IN_PYTHON = 1e-4
_DEARER_TO_SCORE = 5
# While a hard deal holds up one block, later ones wait in memory. These bound how many.
_MAX_DEALS_WAITING = 1 << 23
_MAX_BLOCKS_WAITING = 1 << 14
_POLL_SECONDS = 0.1


class Workers(ExitStack):
    """They start when they are first needed, and drop their work when this is left."""

    def __init__(self, job: Job, options: RunOptions, deals: int, ctrl_c: CtrlC) -> None:
        super().__init__()
        self._job = job
        self._options = options
        self._ctrl_c = ctrl_c
        self._pool: Pool | None = None
        with ctrl_c.at_once():
            self._unstarted = self._choose(min(options.workers or cores(), deals))

    def _choose(self, workers: int) -> AbstractContextManager[Pool]:
        job = self._job
        settings = job.settings
        in_python = settings.deals.are_dealt_in_python or settings.findings.are_found_in_python
        if self._options.scheduler is not None:
            from kabale._runs.workers.cluster import cluster

            return cluster(job, self._options.scheduler, self)
        if not (in_python or job.verify or any(each.holds_gil for each in job.strategies)):
            return _threads(job, workers)
        if workers == 1 or current_process().daemon:  # which may start no process of its own
            return _threads(job, 1)
        from kabale._runs.workers.processes import pickled, processes

        return processes(pickled(job), workers)

    def start(self) -> Pool:
        with self._ctrl_c.at_once():
            self._pool = self._pool or self.enter_context(self._unstarted)
        return self._pool

    def block(self, offsets: range, is_check: bool = False) -> Block:
        spool = self._options.spool
        return Block(offsets, spool.read(offsets) if spool else b"", is_check)

    def blocks(self, offsets: range, is_check: bool = False) -> Iterator[Block]:
        """Each takes about the time that a block should, or less if they would be few."""
        job = self._job
        settings = self._job.settings
        cost = sum(strategy.seconds_a_deal(settings.game) for strategy in job.strategies)
        cost += settings.findings.seconds_a_deal(settings.game)
        if settings.score:
            cost *= _DEARER_TO_SCORE
        if job.verify:
            cost += _SECONDS_TO_VERIFY
        if job.proves:
            cost += _SECONDS_TO_PROVE
        if settings.deals.are_dealt_in_python:
            cost += _SECONDS_TO_DEAL_IN_PYTHON
        seconds = BLOCK_SECONDS if self._options.scheduler is None else _CLUSTER_BLOCK_SECONDS
        fewest = max(strategy.fewest_at_once for strategy in job.strategies)
        share = (offsets.stop - offsets.start) // _MIN_BLOCKS  # `len` fails above 2**63
        size = max(1, min(int(seconds / cost), max(fewest, share)))
        for start in offsets[::size]:
            yield self.block(range(start, min(start + size, offsets.stop)), is_check)

    def play(
        self, blocks: Iterable[Block], heartbeat: Callable[[int], object] = lambda deals: None
    ) -> Iterator[Rows]:
        """Each block's rows, in order. `heartbeat` is often told how many more deals are done."""
        pool = self.start()
        remaining = iter(blocks)
        queued_deals = 0
        queue: deque[Future[Rows]] = deque()
        running: dict[Future[Rows], int] = {}
        while True:
            while (
                len(running) < 3 * pool.size()
                and len(queue) < _MAX_BLOCKS_WAITING
                and queued_deals < _MAX_DEALS_WAITING
            ):
                block = next(remaining, None)
                if block is None:
                    break
                future = pool.submit(block)
                queue.append(future)
                running[future] = len(block.offsets)
                queued_deals += len(block.offsets)
            if not queue:
                return
            finished = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
            self._ctrl_c.check()
            heartbeat(sum(running.pop(future) for future in finished))
            while queue and queue[0] not in running:
                rows = queue.popleft().result()
                yield rows
                queued_deals -= len(rows)


@contextmanager
def _threads(job: Job, count: int) -> Iterator[Pool]:
    """For compiled players, which release the GIL.

    Python's own executor waits for its threads at exit, so a user's strategy that never
    returned would make Ctrl-C useless. These threads are daemons.
    """
    stop = StopFlag()
    tasks = SimpleQueue[tuple[Block, Future[Rows]] | None]()

    def serve(worker: Worker) -> None:
        while True:
            task = tasks.get()
            if task is None or stop.is_set():
                break
            block, future = task
            try:
                future.set_result(worker.play(block))
            except BaseException as error:
                future.set_exception(error)
        tasks.put(None)  # which ends the next thread

    def submit(block: Block) -> Future[Rows]:
        future = Future[Rows]()
        tasks.put((block, future))
        return future

    workers = [Worker(job, stop) for _ in range(count)]
    threads = [threading.Thread(target=serve, args=[each], daemon=True) for each in workers]
    try:
        for thread in threads:
            thread.start()
        yield Pool(submit, lambda: count)
    finally:
        stop.set()
        tasks.put(None)
        deadline = time.monotonic() + 0.25
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(0, deadline - time.monotonic()))

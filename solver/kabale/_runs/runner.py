"""Carry out a run: take rows from the store or the workers, and hand them on in deal order."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import cached_property, partial
from multiprocessing import current_process
from typing import TYPE_CHECKING

import numpy as np

from kabale._outputs import Output
from kabale._players.cores import cores
from kabale._runs.interrupts import CtrlC
from kabale._runs.progress import Bar, note
from kabale._runs.results.precision import MIN_DEALS, Precision
from kabale._runs.results.rows import Rows
from kabale._runs.results.run import RowSource, Run
from kabale._runs.results.tally import Tally, checkpoints
from kabale._runs.spec import Job, RunOptions
from kabale._runs.store.csv_file import write_rows
from kabale._runs.store.manifest import Manifest
from kabale._runs.workers.pools import Pool, threads
from kabale._runs.workers.worker import Block, blocks_of, holds_gil
from kabale._stopping import UNKNOWN

if TYPE_CHECKING:
    from kabale._runs.store.folder import StoreWriter

DEFAULT_DEALS = 10_000
MAX_DEALS_KEPT = 1 << 20
"""A result keeps this many deals in memory. A larger one reads its store, or plays again."""


class Runner:
    def __init__(self, job: Job, options: RunOptions, csv: Output | None) -> None:
        options.check_for(job)
        self._job = job
        self._options = options
        self._tally = Tally(job.settings, options.precision)
        self._kept: list[Rows] = []
        self._unproved: set[int] = set()
        self._store: StoreWriter | None = None
        self._csv = csv
        self._bar = Bar(options.progress)
        self._ctrl_c = CtrlC()
        self._earlier_seconds = 0.0
        self._began: float | None = None
        available = job.settings.available
        takes_all = options.precision or options.own_deals
        self._deals = options.deals or (available if takes_all else min(DEFAULT_DEALS, available))
        self._pool: Pool

    def run(self) -> Run:
        interrupted = False
        with self._ctrl_c, ExitStack() as stack:
            try:
                self._open(stack)
                self._retry_unknown()
                self._take_all()
            except KeyboardInterrupt:
                interrupted = True
            seconds = self._read_clock()
        return Run(
            self._tally,
            seconds,
            self._row_source(),
            verified=self._job.verify,
            unproved=self._unproved if self._job.proves else None,
            precision=self._options.precision,
            interrupted=interrupted,
        )

    def _open(self, stack: ExitStack) -> None:
        """Take the steps that may be refused before those that overwrite anything."""
        options = self._options
        with self._ctrl_c.at_once():
            self._pool = stack.enter_context(_pool_for(self._job, options, self._deals))
        if options.out:
            from kabale._runs.store.folder import StoreWriter

            self._store = StoreWriter(options.out, Manifest.of(self._job), options.retry_unknown)
            stack.callback(self._store.close)
            self._resume(self._store)
        caveats = {each.caveat(self._job.settings.game) for each in self._job.strategies}
        for caveat in filter(None, caveats):
            note(caveat)
        stack.callback(self._bar.close)

    def _resume(self, store: StoreWriter) -> None:
        from kabale._runs.store.replaying import check_play

        check_play(self._job, store, self._play_as_check)
        manifest, options = store.manifest, self._options
        self._earlier_seconds, self._unproved = manifest.seconds, manifest.unproved
        if not (options.deals or options.precision or options.own_deals):
            self._deals = max(manifest.deals or 0, manifest.stored) or self._deals
        if manifest.stored:
            kept = ", which are all kept" if manifest.stored > self._deals else ""
            note(f"{store.folder} holds {manifest.stored:,} deals already{kept}.")
        store.begin(options.deals if options.precision else self._deals, options.precision)
        self._tally = Tally(self._job.settings, manifest.precision)

    def _retry_unknown(self) -> None:
        """Solve again the stored deals that a lower node limit left unknown."""
        if self._store is None or self._job.settings.solver is None:
            return
        offsets = np.fromiter(self._open_deals(self._store), np.int64)
        if not offsets.size:
            return
        blocks = (Block.of(range(at, at + 1), self._options) for at in map(int, offsets))
        try:
            for rows in self._play(blocks, len(offsets)):
                self._store.add(rows, self._job)
        except KeyboardInterrupt:
            self._store.save()
            for rows in self._store.unbroken():
                self._take(rows.between(0, self._deals), is_new=False)
            raise
        self._store.save()
        self._bar.close()

    def _open_deals(self, store: StoreWriter) -> Iterator[int]:
        settings = self._job.settings
        for part in store.stored_parts():
            self._ctrl_c.check()
            games = part.of(settings.solver or 0)
            is_open = (games["verdict"] == UNKNOWN) & (games["nodes"] < settings.max_nodes)
            if settings.score and self._options.retry_unknown:
                is_open |= games["cards"] < games["upper_bound"]
            yield from (part.start + np.flatnonzero(is_open)).tolist()

    def _take_all(self) -> None:
        precision, tally = self._options.precision, self._tally
        for rows, is_new in self._all_rows():
            looks = checkpoints(max(rows.start, MIN_DEALS - 1), rows.stop)
            for deals in looks if precision else ():
                self._take(rows.between(tally.deals, deals), is_new)
                if precision and tally.is_sample and Precision.of(tally).may_stop(precision):
                    return
            self._take(rows.between(tally.deals, rows.stop), is_new)
            self._ctrl_c.check()

    def _all_rows(self) -> Iterator[tuple[Rows, bool]]:
        """Every row in deal order, and whether it is new or comes from the store."""
        if self._store:
            usable = self._deals
            if self._job.verify:
                manifest = self._store.manifest
                usable = min(usable, manifest.proved if self._job.proves else manifest.verified)
            for part in self._store.stored_parts():
                if len(part := part.between(0, usable)):
                    yield from self._new_rows(until=part.start)
                    yield part, False
                if part.stop >= usable:
                    break
        yield from self._new_rows(until=self._deals)

    def _new_rows(self, until: int) -> Iterator[tuple[Rows, bool]]:
        if self._tally.deals < until:
            offsets = range(self._tally.deals, until)
            blocks = blocks_of(self._job, self._options, offsets, self._pool.block_seconds)
            total = self._options.deals if self._options.precision else self._deals
            yield from ((rows, True) for rows in self._play(blocks, total))

    def _play(self, blocks: Iterable[Block], total: int | None) -> Iterator[Rows]:
        pool = self._started_pool
        self._began = self._began or time.perf_counter()
        self._bar.open(self._tally.deals, total)
        for rows in pool.play(blocks, self._heartbeat):
            if self._job.proves:
                self._unproved.difference_update(range(rows.start, rows.stop))
                self._unproved.update(rows.unproved)
            yield rows

    def _play_as_check(self, offsets: range) -> Iterator[Rows]:
        blocks = blocks_of(self._job, self._options, offsets, self._pool.block_seconds)
        checks = (replace(block, is_check=True) for block in blocks)
        return self._started_pool.play(checks, lambda deals: self._ctrl_c.check())

    @cached_property
    def _started_pool(self) -> Pool:
        with self._ctrl_c.at_once(), self._pool.reporting_faults():
            self._pool.start()
        return self._pool

    def _heartbeat(self, deals: int) -> None:
        self._ctrl_c.check()
        tally = self._tally
        self._bar.advance(
            deals, [each.won / tally.deals for each in tally.strategies if tally.deals]
        )
        if self._store:
            self._read_clock()
            self._store.save_if_due()

    def _take(self, rows: Rows, is_new: bool) -> None:
        if not len(rows):
            return
        if is_new and self._store:
            self._store.add(rows, self._job)
        self._tally.add(rows)
        if self._csv:
            write_rows(self._csv, rows, self._job.settings)
        if rows.stop <= MAX_DEALS_KEPT:
            self._kept.append(rows)
        else:
            self._kept.clear()

    def _read_clock(self) -> float:
        """The time spent on this run's rows, in earlier sittings too."""
        seconds = self._earlier_seconds
        seconds += 0 if self._began is None else time.perf_counter() - self._began
        if self._store:
            self._store.manifest.seconds = seconds
        return seconds

    def _row_source(self) -> RowSource:
        if self._tally.deals <= MAX_DEALS_KEPT:
            return Rows.joined([Rows.blank(0, self._job.settings, 0), *self._kept]).between
        if self._store:
            from kabale._runs.store.folder import Store

            return Store(self._store.folder.absolute(), self._store.manifest).read
        return partial(_play_again, replace(self._job, verify=False), self._options)


def _play_again(job: Job, options: RunOptions, start: int, stop: int) -> Rows:
    """The rows of a run that was too long to keep, and was not stored."""
    with _pool_for(job, options, stop - start) as pool, pool.reporting_faults():
        pool.start()
        blocks = blocks_of(job, options, range(start, stop), pool.block_seconds)
        return Rows.joined(list(pool.play(blocks, lambda deals: None)))


def _pool_for(job: Job, options: RunOptions, deals: int) -> AbstractContextManager[Pool]:
    if options.scheduler is not None:
        from kabale._runs.workers.cluster import cluster

        return cluster(job, options.scheduler)
    workers = min(options.workers or cores(), deals)
    if not holds_gil(job):
        return threads(job, workers)
    if workers == 1 or current_process().daemon:  # which may start no process of its own
        return threads(job, 1)
    from kabale._runs.workers.processes import processes

    return processes(job, workers)

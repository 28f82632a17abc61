"""Carry out a run: take rows from the store or the workers, and hand them on in deal order."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kabale._players.protocol import UNKNOWN
from kabale._runs.interrupts import CtrlC
from kabale._runs.progress import Bar, note
from kabale._runs.results.estimate import RowSource, Run
from kabale._runs.results.precision import may_stop
from kabale._runs.results.rows import Rows
from kabale._runs.results.tally import Tally, cut_at_checkpoints
from kabale._runs.store.csv_file import CsvFile
from kabale._runs.store.manifest import Manifest
from kabale._runs.workers.pools import Pool, ThreadPool
from kabale._runs.workers.worker import Block, Job

if TYPE_CHECKING:
    from kabale._runs.store.folder import StoreWriter

DEFAULT_DEALS = 10_000
MOST_DEALS_KEPT = 1 << 20
"""A result keeps this many deals in memory. A larger one reads its store, or plays again."""


@dataclass(frozen=True)
class Plan:
    """How far a run goes, where it is played and where its rows go."""

    deals: int | None
    available: int
    """How many deals the numbering has from the first on."""
    precision: float | None
    workers: int | None
    scheduler: Any
    csv: Path | None
    out: Path | None
    retry_unknown: bool
    progress: bool


class Runner:
    def __init__(self, job: Job, plan: Plan) -> None:
        self._job = job
        self._plan = plan
        self._tally = Tally(job.settings)
        self._kept: list[Rows] = []
        self._store: StoreWriter | None = None
        self._csv: CsvFile | None = None
        self._bar = Bar(plan.progress)
        self._ctrl_c = CtrlC()
        self._earlier_seconds = 0.0
        self._began: float | None = None
        self._deals = plan.deals or (plan.available if plan.precision else DEFAULT_DEALS)
        self._deals = min(self._deals, plan.available)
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
            precision=self._plan.precision,
            interrupted=interrupted,
        )

    def _open(self, stack: ExitStack) -> None:
        """Take the steps that may be refused before those that overwrite anything."""
        plan = self._plan
        with self._ctrl_c.at_once():
            self._pool = stack.enter_context(closing(_make_pool(self._job, plan, self._deals)))
        if plan.out:
            from kabale._runs.store.folder import StoreWriter

            self._store = StoreWriter(plan.out, Manifest.of(self._job), plan.retry_unknown)
            stack.callback(self._store.close)
        if plan.csv:
            self._csv = stack.enter_context(closing(CsvFile(plan.csv, self._job.settings)))
        if self._store:
            self._resume(self._store)
        stack.callback(self._bar.close)

    def _resume(self, store: StoreWriter) -> None:
        manifest, plan = store.manifest, self._plan
        self._earlier_seconds = manifest.seconds
        if not plan.deals and not plan.precision:
            self._deals = max(manifest.deals or 0, manifest.stored) or self._deals
        if manifest.stored:
            kept = ", which are all kept" if manifest.stored > self._deals else ""
            note(f"{store.folder} holds {manifest.stored:,} deals already{kept}.")
        store.begin(plan.deals if plan.precision else self._deals, plan.precision)

    def _retry_unknown(self) -> None:
        """Solve again the stored deals that a lower node limit left unknown."""
        if self._store is None or self._job.settings.solver is None:
            return
        offsets = np.fromiter(self._open_deals(self._store), np.int64)
        if not offsets.size:
            return
        blocks = (range(offset, offset + 1) for offset in map(int, offsets))
        try:
            for rows in self._play(blocks, len(offsets)):
                self._store.add(rows, self._job.verify)
        except KeyboardInterrupt:
            self._store.save()
            for rows in self._store.unbroken():
                self._take(rows.between(0, self._deals))
            raise
        self._store.save()
        self._bar.close()

    def _open_deals(self, store: StoreWriter) -> Iterator[int]:
        solver, limit = self._job.settings.solver, self._job.settings.max_nodes
        for part in store.stored_parts():
            self._ctrl_c.check()
            is_open = (part.verdicts[solver] == UNKNOWN) & (part.nodes[solver] < limit)
            yield from (part.start + np.flatnonzero(is_open)).tolist()

    def _take_all(self) -> None:
        for rows, is_new in self._all_rows():
            for piece in cut_at_checkpoints(rows):
                if is_new and self._store:
                    self._store.add(piece, self._job.verify)
                self._take(piece)
                if self._is_precise_enough():
                    return
            self._ctrl_c.check()

    def _is_precise_enough(self) -> bool:
        if self._plan.precision is None or not self._tally.at_checkpoint:
            return False
        return may_stop(self._plan.precision, *self._tally.tracks[0].checkpoints[-1])

    def _all_rows(self) -> Iterator[tuple[Rows, bool]]:
        """Every row in deal order, and whether it is new or comes from the store."""
        if self._store:
            usable = self._deals
            if self._job.verify:
                usable = min(usable, self._store.manifest.verified)
            for part in self._store.stored_parts():
                if len(part := part.between(0, usable)):
                    yield from self._new_rows(until=part.start)
                    yield part, False
                if part.stop >= usable:
                    break
        yield from self._new_rows(until=self._deals)

    def _new_rows(self, until: int) -> Iterator[tuple[Rows, bool]]:
        if self._tally.deals < until:
            blocks = self._job.blocks(self._tally.deals, until, self._pool.block_seconds)
            total = self._plan.deals if self._plan.precision else self._deals
            yield from ((rows, True) for rows in self._play(blocks, total))

    def _play(self, blocks: Iterable[Block], total: int | None) -> Iterator[Rows]:
        if self._began is None:
            with self._ctrl_c.at_once():
                self._pool.start()
            self._began = time.perf_counter()
        self._bar.open(self._tally.deals, total)
        return self._pool.play(blocks, self._heartbeat)

    def _heartbeat(self, deals: int) -> None:
        self._ctrl_c.check()
        self._bar.advance(deals, self._tally)
        if self._store:
            self._read_clock()
            self._store.save_if_due()

    def _take(self, rows: Rows) -> None:
        if not len(rows):
            return
        self._tally.add(rows)
        if self._csv:
            self._csv.add(rows)
        if rows.stop <= MOST_DEALS_KEPT:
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
        if self._tally.deals <= MOST_DEALS_KEPT:
            return Rows.joined([Rows.blank(0, self._job.settings.tracks, 0), *self._kept]).between
        if self._store:
            from kabale._runs.store.folder import Store

            return Store(self._store.folder.absolute(), self._store.manifest).read
        return _PlayedAgain(Job(self._job.settings, self._job.strategies), self._plan)


@dataclass(frozen=True)
class _PlayedAgain:
    """The rows of a run that was too long to keep, and was not stored."""

    job: Job
    plan: Plan

    def __call__(self, start: int, stop: int) -> Rows:
        with closing(_make_pool(self.job, self.plan, stop - start)) as pool:
            pool.start()
            blocks = self.job.blocks(start, stop, pool.block_seconds)
            return Rows.joined(list(pool.play(blocks, lambda deals: None)))


def _make_pool(job: Job, plan: Plan, deals: int) -> Pool:
    if plan.scheduler is not None:
        from kabale._runs.workers.cluster import ClusterPool

        return ClusterPool(job, plan.scheduler)
    workers = min(plan.workers or _cores(), deals)
    if job.holds_gil and workers > 1:
        from kabale._runs.workers.processes import ProcessPool

        return ProcessPool(job, workers)
    return ThreadPool(job, workers)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

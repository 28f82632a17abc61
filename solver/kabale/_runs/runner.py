"""Carry out a run: take rows from the store or the workers, and hand them on in deal order."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from kabale._errors import InputError
from kabale._outputs import Output, WriteError
from kabale._runs.deals import Block
from kabale._runs.results.run import MIN_DEALS, Precision, RowSource, Run
from kabale._runs.results.tally import Tally, checkpoints
from kabale._runs.rows import KEPT_KEY, Rows, write_csv
from kabale._runs.spec import Job, RunOptions
from kabale._runs.terminal import CtrlC, note, progress_bar
from kabale._runs.workers.pools import Workers
from kabale._stopping import UNKNOWN

if TYPE_CHECKING:
    from kabale._runs.store.folder import StoreWriter

MAX_DEALS_KEPT = 1 << 20
"""A result keeps this many deals in memory. A larger one reads its store, or plays again."""


class Runner:
    def __init__(self, job: Job, options: RunOptions, csv: Output | None) -> None:
        self._job = job
        self._settings = job.settings
        self._options = options
        self._csv = csv
        deals = job.settings.deals
        usual = job.settings.findings.usual_deals or deals.usual_count
        self._deals = options.deals or (deals.count if options.precision else usual)
        deals.check(job.settings.game, self._deals)
        reason = deals.why_no_sample(self._deals)
        if options.precision and reason:
            raise InputError(f"--precision needs an interval, but {reason}")
        self._tally = Tally(job.settings, options.precision)
        self._kept: list[Rows] = []
        self._unproved: set[int] = set()
        self._store: StoreWriter | None = None
        self._ctrl_c = CtrlC()
        self._held = ExitStack()
        self._earlier_seconds = 0.0
        self._began: float | None = None

    def run(self) -> Run:
        """Ctrl-C or a file that cannot be written ends it early, and is then its `cut_short_by`."""
        cause: KeyboardInterrupt | WriteError | None = None
        try:
            with self._ctrl_c.held_back(), self._held:
                try:
                    self._carry_out()
                except KeyboardInterrupt as interruption:
                    cause = interruption
                finally:
                    seconds = self._read_clock()
        except WriteError as error:
            if not self._tally.deals:
                raise
            cause = error
        return Run(
            tally=self._tally,
            seconds=seconds,
            rows=self._row_source(),
            verified=self._job.verify,
            unproved=self._unproved if self._job.proves else None,
            precision=self._options.precision,
            cut_short_by=cause,
        )

    def _carry_out(self) -> None:
        """The steps that may be refused come before those that overwrite anything."""
        job = self._job
        workers = Workers(job, self._options, self._deals, self._ctrl_c)
        self._workers = self._held.enter_context(workers)
        if self._options.out:
            self._resume()
        if self._store and job.settings.solver is not None:
            self._retry_unknown(self._store, job.settings.solver)
        self._take_all()

    def _resume(self) -> None:
        from kabale._runs.store.folder import StoreWriter
        from kabale._runs.store.resuming import check_play

        options = self._options
        store = self._held.enter_context(closing(StoreWriter(self._job, options)))
        self._store = store
        manifest = store.manifest
        self._earlier_seconds = manifest.seconds
        self._unproved = manifest.unproved
        if self._job.users:
            stored = next(filter(len, store.stored_parts()), None)
            if stored:
                check_play(self._job, store.folder, manifest, stored, self._workers)
        if not (options.deals or options.precision or options.spool):
            self._deals = max(manifest.deals or 0, manifest.stored) or self._deals
        if manifest.stored:
            kept = ", which are all kept" if manifest.stored > self._deals else ""
            note(f"{store.folder} holds {manifest.stored:,} deals already{kept}.")
        store.begin(self._goal, options.precision)
        self._tally = Tally(self._settings, manifest.precision)

    @property
    def _goal(self) -> int | None:
        """How many deals were asked for; None if only a precision was."""
        return self._options.deals if self._options.precision else self._deals

    def _retry_unknown(self, store: StoreWriter, solver: int) -> None:
        """Solve again the stored deals that a lower node limit left open."""
        found = [np.zeros(0, int)]
        for part in store.stored_parts():
            self._ctrl_c.check()
            games = part.of(solver)
            is_open = (games["verdict"] == UNKNOWN) & (games["nodes"] < self._settings.max_nodes)
            if self._settings.score and self._options.retry_unknown:
                is_open |= games["cards"] < games["upper_bound"]
            found.append(part.start + np.flatnonzero(is_open))
        offsets = np.concatenate(found)
        if not offsets.size:
            return
        blocks = (self._workers.block(range(at, at + 1)) for at in offsets)
        try:
            for rows in self._play(blocks, len(offsets)):
                store.add(rows)
        except KeyboardInterrupt:
            store.save()
            for rows in store.unbroken():
                self._take(rows.between(0, self._deals), is_new=False)
            raise
        store.save()

    def _take_all(self) -> None:
        precision = self._options.precision
        tally = self._tally
        for rows, is_new in self._all_rows():
            if precision:
                for deals in checkpoints(max(rows.start, MIN_DEALS - 1), rows.stop):
                    self._take(rows.between(tally.deals, deals), is_new)
                    if tally.is_sample and Precision.of(tally).may_stop(precision):
                        return
            self._take(rows.between(tally.deals, rows.stop), is_new)
            self._ctrl_c.check()

    def _all_rows(self) -> Iterator[tuple[Rows, bool]]:
        """Every row in deal order, and whether it is new or comes from the store."""
        if self._store:
            usable = self._deals
            manifest = self._store.manifest
            if self._job.verify:
                usable = min(usable, manifest.proved if self._job.proves else manifest.verified)
            for stored in self._store.stored_parts():
                part = stored.between(0, usable)
                if part:
                    yield from self._new_rows(until=part.start)
                    yield part, False
                if part.stop >= usable:
                    break
        yield from self._new_rows(until=self._deals)

    def _new_rows(self, until: int) -> Iterator[tuple[Rows, bool]]:
        offsets = range(self._tally.deals, until)
        if offsets:
            for rows in self._play(self._workers.blocks(offsets), self._goal):
                yield rows, True

    def _play(self, blocks: Iterable[Block], total: int | None) -> Iterator[Rows]:
        """The rows of these blocks, while the clock runs, the bar moves and the store is saved."""
        self._workers.start()
        self._began = self._began or time.perf_counter()
        tally = self._tally
        bar = self._held.enter_context(progress_bar(tally.deals, total, self._options.progress))

        def heartbeat(deals: int) -> None:
            if tally.deals:
                bar.set_postfix_str(tally.in_brief(), refresh=False)
            bar.update(deals)
            if self._store:
                self._read_clock()
                self._store.save_if_due()

        for rows in self._workers.play(blocks, heartbeat):
            if self._job.proves:
                self._unproved.difference_update(range(rows.start, rows.stop))
                self._unproved.update(rows.unproved)
            yield _with_kept_cells(rows, self._job, self._options)
        bar.close()

    def _take(self, rows: Rows, is_new: bool) -> None:
        if not rows:
            return
        if is_new and self._store:
            self._store.add(rows)
        self._tally.add(rows)
        self._kept.append(rows)
        if rows.stop > MAX_DEALS_KEPT:
            self._kept.clear()
        if self._csv:
            write_csv(self._csv, rows, self._settings)

    def _read_clock(self) -> float:
        """The time spent on this run's rows, in earlier sittings too."""
        seconds = self._earlier_seconds
        if self._began:
            seconds += time.perf_counter() - self._began
        if self._store:
            self._store.manifest.seconds = seconds
        return seconds

    def _row_source(self) -> RowSource:
        if self._tally.deals <= MAX_DEALS_KEPT:
            return Rows.joined([Rows.blank(0, self._settings, 0), *self._kept]).between
        if self._store:
            return self._store.reader()
        return partial(_play_again, replace(self._job, verify=False), self._options)


def _play_again(job: Job, options: RunOptions, start: int, stop: int) -> Rows:
    """The rows of a run that was too long to keep, and was not stored."""
    with Workers(job, options, stop - start, CtrlC()) as workers:
        rows = Rows.joined(list(workers.play(workers.blocks(range(start, stop)))))
    return _with_kept_cells(rows, job, options)


def _with_kept_cells(rows: Rows, job: Job, options: RunOptions) -> Rows:
    """The workers have no use for the cells of the user's table, and leave them empty."""
    names = job.settings.deals.kept
    if names and options.spool:
        cells = options.spool.cells.read(range(rows.start, rows.stop))
        rows.columns.update(zip([KEPT_KEY + name for name in names], cells, strict=True))
    return rows

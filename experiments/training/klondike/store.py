"""The latest lessons, between the threads that play and the one that learns."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kabale._engine.memory import Array
from training.klondike.sheets import RIVALS, Sheet, as_numbers

_REPEATS = 0.2  # old lessons, for each new one
_RECENT = 1 / 3  # the share of all lessons so far that they come from, if the store has as many

# Lessons are shuffled a *block* at a time. It has eight for each plan of a batch.
_BLOCK = 8
_BLOCKS = 48
_BLOCKS_AHEAD = 3  # of the learner, before the players wait
_BLOCKS_IN_FLUX = 8  # are too near the place of writing to be repeated


class Batch(NamedTuple):
    """Each has an item for each plan. A lesson is never cut, so the last few may not be in use."""

    sheets: Array
    lesson: Array  # a number that rivals share
    shown: Array
    target: Array
    in_use: Array  # 1 or 0


class Store:
    """Each lesson is learned once when it is new, and some of them again."""

    def __init__(self, batch_size: int, rng: np.random.Generator) -> None:
        self.is_closed = False
        self._batch_size = batch_size
        self._rng = rng
        self._block = _BLOCK * batch_size
        self._capacity = _BLOCKS * self._block
        sheet = as_numbers(Sheet.array(1))[0]
        self._sheets = np.zeros((self._capacity, RIVALS, len(sheet)), sheet.dtype)
        self._targets = np.zeros((self._capacity, RIVALS), np.float32)
        self._shown = np.zeros(self._capacity, np.int32)
        self._sizes = np.zeros(self._capacity, np.int32)
        self._added = 0
        self._handed_out = 0
        self._change = threading.Condition()

    def add(self, lessons: Array) -> None:
        """It waits while the learner is far behind."""
        with self._change:
            self._change.wait_for(lambda: self.is_closed or self._new_blocks() < _BLOCKS_AHEAD)
            places = (self._added + np.arange(len(lessons))) % self._capacity
            self._sheets[places] = as_numbers(lessons["sheets"])
            self._targets[places] = lessons["targets"]
            self._shown[places] = lessons["shown"]
            self._sizes[places] = lessons["size"]
            self._added += len(lessons)
            self._change.notify_all()

    def close(self) -> None:
        """End the batches, and let nobody wait any longer."""
        with self._change:
            self.is_closed = True
            self._change.notify_all()

    def batches(self) -> Iterator[Batch]:
        """It waits for the players."""
        places = np.zeros(0, np.int64)
        while True:
            if len(places) < self._batch_size:
                places = np.concatenate([places, self._next_block()])
            if self.is_closed:
                return
            plans_so_far = np.cumsum(self._sizes[places[: self._batch_size]])
            taken = np.count_nonzero(plans_so_far <= self._batch_size)
            yield self._batch_of(places[:taken])
            places = places[taken:]

    def _new_blocks(self) -> int:
        return (self._added - self._handed_out) // self._block

    def _next_block(self) -> Array:
        """The places of a block of new lessons and of some old ones, shuffled."""
        with self._change:
            self._change.wait_for(lambda: self.is_closed or self._new_blocks() > 0)
            new = self._handed_out + np.arange(self._block)
            self._handed_out += self._block
            self._change.notify_all()
        oldest = min(int(_RECENT * self._handed_out), (_BLOCKS - _BLOCKS_IN_FLUX) * self._block)
        ages = self._rng.integers(oldest, size=int(_REPEATS * self._block))
        return self._rng.permutation(np.concatenate([new, new[-1] - ages])) % self._capacity

    def _batch_of(self, places: Array) -> Batch:
        lessons, ranks = np.nonzero(np.arange(RIVALS) < self._sizes[places, None])
        in_use = np.arange(self._batch_size) < len(lessons)
        lessons = np.resize(lessons, self._batch_size)
        ranks = np.resize(ranks, self._batch_size)
        return Batch(
            sheets=self._sheets[places[lessons], ranks],
            lesson=lessons.astype(np.int32),
            shown=self._shown[places[lessons]],
            target=self._targets[places[lessons], ranks],
            in_use=in_use.astype(np.float32),
        )

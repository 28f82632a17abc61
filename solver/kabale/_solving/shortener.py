"""Drive a game's search for shorter wins."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from kabale._engine.budget import FULL
from kabale._engine.packed import PackedPosition
from kabale._rules.game import Position
from kabale._rules.moves import Move, length_of
from kabale._solving.packing import pack
from kabale._solving.solver import Search
from kabale._stopping import Stopped


class Progress(NamedTuple):
    moves: list[Move]
    """The shortest win so far, which nobody has replayed yet."""
    lower_bound: int


class Shortener(Search, ABC):
    """Its struct has a `search` with a budget, the `best` length and a `lower_bound`."""

    @property
    def nodes(self) -> int:
        """Those spent on the latest position."""
        return int(self.state.search.budget.nodes)

    @abstractmethod
    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        """The effort of each attempt in turn."""

    @abstractmethod
    def _attempt(self, packed: PackedPosition, effort: int) -> None:
        """Try to lower `best`, and set `lower_bound`."""

    @abstractmethod
    def _best_line(self, position: Position) -> list[Move]:
        """The real moves of the win that the attempt has just found."""

    def improve(self, position: Position, win: list[Move], to_the_end: bool) -> Iterator[Progress]:
        """How things stand after each attempt. Raises Stopped if the stop flag is set."""
        packed, progress = pack([position])[0], Progress(win, 0)
        self._restart(length_of(win), nodes=0)
        for effort in self._efforts(to_the_end):
            with suppress(Stopped):  # what it has found by then is worth having
                self._attempt_with_room(packed, effort, length_of(progress.moves))
            state, moves = self.state, progress.moves
            if state.best < length_of(moves):
                moves = self._best_line(position)
                assert length_of(moves) == state.best, "the search has miscounted its line"
            yield (progress := Progress(moves, max(progress.lower_bound, int(state.lower_bound))))
            self.stop.heed()
            if state.search.budget.halt or progress.lower_bound >= length_of(moves):
                return

    def _attempt_with_room(self, packed: PackedPosition, effort: int, best: int) -> None:
        self._attempt(packed, effort)
        while self.state.search.budget.halt == FULL:
            nodes = self.nodes
            self.grow()
            self._restart(best, nodes)
            self._attempt(packed, effort)

    def _restart(self, best: int, nodes: int) -> None:
        budget = self.state.search.budget
        budget.limit, budget.nodes, budget.next_check, budget.halt = self._max_nodes, nodes, 0, 0
        self.state.best = best

    def _set_up(self, state: Any) -> None:
        state.pruning = self._pruning

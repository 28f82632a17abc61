"""Drive a game's compiled search, and give it more memory when a deal needs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kabale._engine.budget import FULL
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._solving.kernel import Kernel
from kabale._solving.packing import WIN, pack, result_arrays
from kabale._stopping import LOST, WON, StopFlag, Stopped


class Search(Kernel):
    """A kernel with a node limit and pruning rules. No answer depends on its `buffer_words`."""

    pruning_rules: ClassVar[Mapping[str, int]]
    """The name of each, and its bit in the struct's `pruning`."""

    def __init__(
        self,
        game: Game,
        max_nodes: int,
        stop: StopFlag | None = None,
        without: Collection[str] = (),
    ) -> None:
        """`without` names pruning rules to switch off, which must change no answer."""
        rules, self._max_nodes = self.pruning_rules, max_nodes
        self._pruning = sum(rules.values()) - sum(rules[name] for name in set(without))
        super().__init__(game, stop or StopFlag())
        self._compile()

    @abstractmethod
    def _compile(self) -> None:
        """Now, in the caller's thread, where Ctrl-C reaches it and no run's clock counts it."""


class Solver(Search, ABC):
    """The search for one set of rules. Its struct has a `budget` and a `goal`."""

    solve_all: ClassVar[Callable[[Any, Array, Array, Array], int]]
    """The entry (search, packed, verdicts, nodes). It returns how many positions it finished
    before one outgrew the buffers."""
    cards_a_step: ClassVar[int]
    """How many cards come home at a time: one to a foundation, or a whole suit."""

    @classmethod
    def configure(cls, search: Any) -> None:
        """Give a new search struct its usual settings. Players that hold one call this too."""
        search.pruning = sum(cls.pruning_rules.values())

    @abstractmethod
    def goals(self, cards: int) -> list[int]:
        """The values of `search.goal` that each bring home this many cards, short of all 52."""

    @abstractmethod
    def _expand(self, position: Position, search: Any) -> list[Move]:
        """The real moves of the line that the search has just found from this position."""

    def solve_packed(
        self, packed: Array, goal: int = WIN
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        """The verdict (LOST, WON or UNKNOWN) and the node count of each position."""
        verdicts, nodes = result_arrays(len(packed))
        done = 0
        while done < len(packed):
            done += self._run(goal, packed[done:], verdicts[done:], nodes[done:])
            if done < len(packed):
                large = slice(done, done + 1)
                self.larger()._settle(goal, packed[large], verdicts[large], nodes[large])
                done += 1
        return verdicts, nodes

    def can_win(self, position: Position) -> bool:
        return bool(self.solve_packed(pack([position]))[0][0] == WON)

    def solve_position(self, position: Position, goal: int = WIN) -> tuple[int, int, list[Move]]:
        """The verdict, the node count and, for a win, moves that nobody has replayed yet."""
        verdicts, nodes = result_arrays(1)
        solver = self._settle(goal, pack([position]), verdicts, nodes)
        moves = solver._expand(position, solver.state) if verdicts[0] == WON else []
        return int(verdicts[0]), int(nodes[0]), moves

    def way_on(self, view: Position) -> tuple[int, list[Move]]:
        """WON, with moves that end by showing an unseen card; or LOST, however such cards lie.

        The view must have some. This tries every move, which is quick at a dead end of Scorpion.
        """
        lines: dict[Position, list[Move]] = {view: []}
        waiting = [view]
        while waiting:
            self.stop.heed()
            position = waiting.pop()
            for move in position.legal_moves():
                after, line = position.play(move)._without_idle_redeals(), [*lines[position], move]
                if after._shows_unseen:
                    return WON, line
                is_idle = position._is_shift(move) and not position._talon
                if after not in lines and not is_idle:
                    lines[after] = line
                    waiting.append(after)
        return LOST, []

    def _run(self, goal: int, packed: Array, *results: Array) -> int:
        self.state.goal = goal
        return self.call(type(self).solve_all, packed, *results)

    def _settle(self, goal: int, packed: Array, *results: Array) -> Self:
        """Solve one position, and return the solver that had room for it."""
        solver = self
        while not solver._run(goal, packed, *results):
            solver = solver.larger()
        return solver

    def _compile(self) -> None:
        self.compile(type(self).solve_all, pack([]), *result_arrays(0))

    def _set_up(self, search: Any) -> None:
        self.configure(search)
        search.budget.limit, search.pruning = self._max_nodes, self._pruning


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

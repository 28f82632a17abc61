"""Drive a game's compiled searches, and give them more memory when a deal needs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np

from kabale._engine.budget import FULL
from kabale._engine.goals import to_move_one_of
from kabale._engine.memory import Array
from kabale._engine.packed import WIN, PackedPosition
from kabale._rules.cards import CARD_NUMBERS
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.goals import Goal
from kabale._solving.kernel import Kernel
from kabale._solving.methods import load
from kabale._solving.packing import pack, result_arrays
from kabale._stopping import WON, StopFlag, Stopped

_MAX_PLAIN_NODES = 2_000_000  # each takes some 200 bytes
_LONGEST_SOUGHT = 999  # no search has room for a longer line


def by_name(rules: Iterable[IntEnum]) -> dict[str, int]:
    return {rule.name.lower().replace("_", "-"): rule.value for rule in rules}


class Search(Kernel):
    """A kernel with a node limit and pruning rules. No answer depends on its `buffer_words`."""

    pruning_rules: ClassVar[Mapping[str, int]]
    """The name of each, and its bit in the struct's `pruning`."""
    entry: ClassVar[Callable[..., Any]]
    example: ClassVar[tuple[Any, ...]]
    """Arguments of the types that the entry takes after the struct."""

    def __init__(
        self,
        game: Game,
        max_nodes: int,
        stop: StopFlag | None = None,
        without: Collection[str] = (),
    ) -> None:
        """`without` names pruning rules to switch off, which must change no answer."""
        rules = self.pruning_rules
        self._max_nodes = max_nodes
        self._pruning = sum(rules.values()) - sum(rules[name] for name in set(without))
        super().__init__(game, stop or StopFlag())
        # Now, in the caller's thread, where Ctrl-C reaches it and no run's clock counts it.
        self._address = self.compile(type(self).entry, *self.example).address


class Solver(Search, ABC):
    """The search for one set of rules. Its struct has a `budget` and a `goal`.

    Its entry fills in the verdicts and nodes of packed positions, and returns how many it finished
    before one outgrew the buffers.
    """

    example = pack([]), *result_arrays(0)
    cards_a_step = 1
    """How many cards come home at a time: one to a foundation, or a whole suit."""

    @classmethod
    def configure(cls, search: Any) -> None:
        """Give a new search struct its usual settings. Players that hold one call this too."""
        search.pruning = sum(cls.pruning_rules.values())

    def goals(self, cards: int) -> list[int]:
        """The values of `search.goal` that each bring home this many cards, short of all 52."""
        return [cards]

    @classmethod
    def word_of(cls, goal: Goal) -> int:
        """The value of `search.goal` for it. Only a game with foundations has one."""
        raise NotImplementedError

    @abstractmethod
    def _line(self, position: Position, search: Any) -> list[Move]:
        """The real moves of the line that the search has just found from this position."""

    def solve_packed(self, packed: Array, goal: int = WIN) -> tuple[Array, Array]:
        """The verdict (LOST, WON or UNKNOWN) and the node count of each position."""
        verdicts, nodes = result_arrays(len(packed))
        packed = np.asarray(packed)  # a recarray is slow to slice
        done = 0
        while done < len(packed):
            done += self._run(goal, packed[done:], verdicts[done:], nodes[done:])
            if done < len(packed):
                large = slice(done, done + 1)
                verdicts[large], nodes[large] = self.larger().solve_packed(packed[large], goal)
                done += 1
        return verdicts, nodes

    def serve(self, oracle: Any, recalls_wins: bool = False) -> None:
        """Let another kernel ask this solver about wins. Its owner must keep the solver alive."""
        oracle.solve_all = self._address
        oracle.search = self._bytes.ctypes.data
        oracle.limit = np.frombuffer(self.state.budget, np.uint8).ctypes.data, 1  # its first field
        if recalls_wins and "recalls_wins" in self.state.dtype.names:
            line = self.state.last_win
            self.state.recalls_wins = True
            oracle.last_win = line.ctypes.data, line.nbytes // 8

    def can_win(self, position: Position) -> bool:
        return bool(self.solve_packed(pack([position]))[0][0] == WON)

    def solve_position(self, position: Position, goal: int = WIN) -> tuple[int, int, list[Move]]:
        """The verdict, the node count and, for a win, moves that nobody has replayed yet."""
        verdicts, nodes = result_arrays(1)
        if not self._run(goal, pack([position]), verdicts, nodes):
            return self.larger().solve_position(position, goal)
        moves = self._line(position, self.state) if verdicts[0] == WON else []
        return int(verdicts[0]), int(nodes[0]), moves

    def way_on(self, view: Position) -> tuple[int, list[Move]]:
        """WON, with moves that end by showing an unknown card; or LOST, however such cards lie.

        The view must have some, and a win shows them all. Until one shows, they do not matter.
        """
        goal = to_move_one_of(sum(1 << CARD_NUMBERS[card] for card in unseen_cards(view)))
        verdict, _, moves = self._plain.solve_position(completed(view), goal)
        return verdict, moves

    @cached_property
    def _plain(self) -> "Solver":
        limit = min(self._max_nodes, _MAX_PLAIN_NODES)
        return cast(Solver, load("_solving.plain:PlainSolver")(self.game, limit, self.stop))

    def _run(self, goal: int, packed: Array, *results: Array) -> int:
        np.void.__setitem__(self.state, "goal", goal)  # as `self.state.goal =`, which is slow
        return int(self.call(type(self).entry, packed, *results))

    def _set_up(self, search: Any) -> None:
        self.configure(search)
        search.budget.limit = self._max_nodes
        search.pruning = self._pruning


class Shortener(Search, ABC):
    """The search for shorter wins. Its struct has a `search` with a budget.

    Its entry takes a position and an effort. It tries to lower `best`, and sets `lower_bound`.
    """

    example = PackedPosition.new(), 0
    glances: ClassVar[tuple[int, ...]] = ()
    """Small efforts that mostly find a win near the shortest, with no line to start from."""

    @property
    def nodes(self) -> int:
        """Those spent on the latest position."""
        return int(self.state.search.budget.nodes)

    @abstractmethod
    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        """The effort of each attempt in turn."""

    @abstractmethod
    def _line(self, position: Position, state: Any) -> list[Move]:
        """The real moves of the win that the attempt has just found."""

    def improve(
        self, position: Position, win: list[Move], to_the_end: bool
    ) -> Iterator[tuple[list[Move], int]]:
        """After each attempt: the shortest win so far, not yet replayed, and a lower bound."""
        for shorter, bound in self._attempts(position, length_of(win), self._efforts(to_the_end)):
            yield win if shorter is None else shorter, bound

    def find_within(self, position: Position, limit: int) -> tuple[list[Move] | None, int]:
        """The first win found of at most so many moves, not yet replayed, and a lower bound."""
        return self._first_win(position, min(limit, _LONGEST_SOUGHT), self._efforts(True))

    def glance(self, position: Position) -> list[Move] | None:
        """The win that `glances` find, if any, not yet replayed."""
        return self._first_win(position, _LONGEST_SOUGHT, self.glances)[0]

    def _first_win(
        self, position: Position, limit: int, efforts: Iterable[int]
    ) -> tuple[list[Move] | None, int]:
        bound = 0
        for win, bound in self._attempts(position, limit + 1, efforts):
            if win is not None:
                return win, bound
        return None, bound

    def _attempts(
        self, position: Position, best: int, efforts: Iterable[int]
    ) -> Iterator[tuple[list[Move] | None, int]]:
        """After each: the shortest win so far that beats `best`, if any, and a lower bound."""
        packed = pack([position])[0]
        win = None
        bound = 0
        self._restart(best, nodes=0)
        for effort in efforts:
            with suppress(Stopped):  # what it has found by then is worth having
                self._attempt(packed, effort, best)
            if self.state.best < best:
                best = int(self.state.best)
                win = self._line(position, self.state)
                assert length_of(win) == best, "the search has miscounted its line"
            bound = max(bound, int(self.state.lower_bound))
            yield win, bound
            self.stop.heed()
            if self.state.search.budget.halt or bound >= best:
                return

    def _attempt(self, packed: PackedPosition, effort: int, best: int) -> None:
        self.call(type(self).entry, packed, effort)
        if self.state.search.budget.halt == FULL:
            nodes = self.nodes
            self.grow()
            self._restart(best, nodes)
            self._attempt(packed, effort, best)

    def _restart(self, best: int, nodes: int) -> None:
        budget = self.state.search.budget
        budget.limit = self._max_nodes
        budget.nodes = nodes
        budget.next_check = 0
        budget.halt = 0
        self.state.best = best
        self.state.pruning = self._pruning

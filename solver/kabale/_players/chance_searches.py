"""Drive the toll and the exact search, on the players' table or in Klondike dealt by rows."""

import math
from collections.abc import Callable, Collection
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from kabale._engine.budget import FULL
from kabale._engine.ceiling import exact, klondike, toll
from kabale._engine.ceiling.steps import TableTree
from kabale._engine.ceiling.tree import Rule
from kabale._engine.compiler import prepare
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.by_rows import solve_from
from kabale._engine.klondike.state import Rule as SearchRule
from kabale._engine.klondike.stock import Stock
from kabale._engine.memory import Array
from kabale._players.bot import moves_at_table
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, until_a_card_shows
from kabale._solving.kernel import Kernel
from kabale._solving.klondike import KlondikeSolver, LineBuilder
from kabale._solving.packing import pack_view
from kabale._solving.searches import solver_for
from kabale._solving.solver import by_name
from kabale._stopping import StopFlag

_LARGEST_BUFFER = 1 << 27
_MOST_DRAWN = 24  # for each alive order that is wanted


class BestWins(NamedTuple):
    orders: int
    low: int
    """So many can be won without peeking, and `line` is the way to begin."""
    high: int
    line: list[Move]
    may_circle: bool
    """Whether another line may follow from a position that differs only in how loose cards lie."""


class Trees(Kernel):
    """For any rules."""

    title = "the search for the best chance"
    struct: ClassVar[Any] = TableTree
    pay_all: ClassVar[Callable[..., None]] = toll.pay_all
    best_wins: ClassVar[Callable[..., tuple[int, int]]] = exact.best_wins
    pruning_rules = by_name(Rule)

    def __init__(self, game: Game, stop: StopFlag, without: Collection[str] = ()) -> None:
        """`without` names pruning rules to switch off, which must change no answer."""
        self._pruning = sum(bit for name, bit in self.pruning_rules.items() if name not in without)
        super().__init__(game, stop)

    def pays(self, packed: Array, samples: int, work: int, sample_nodes: int, seed: int) -> Array:
        """For each position: 0 if it is lost, and else what its best path is worth after tolls."""
        tree = self.state
        pays = np.zeros(len(packed))
        tree.samples = samples
        tree.work = work
        tree.sample_nodes = sample_nodes
        if self.struct is TableTree:  # most orders are dead, and that is quick to prove
            tree.enough = samples
            tree.samples = _MOST_DRAWN * samples
        tree.seed = np.uint64(seed).astype(np.int64)
        self._choose_game(is_exact=False)
        self.call(type(self).pay_all, packed, pays)
        return pays

    def best(self, view: Position, max_nodes: int) -> BestWins:
        tree = self.state
        tree.samples = math.factorial(view._cards.count(UNSEEN))
        tree.sample_nodes = 0
        tree.budget.limit = max_nodes
        self._choose_game(is_exact=True)
        low, high = self.call(type(self).best_wins, pack_view(view)[0])
        if tree.budget.halt == FULL and self.buffer_words < _LARGEST_BUFFER:
            return self.larger(4).best(view, max_nodes)
        moves = self._moves(completed(view), tree.played[: tree.length][::-1]) if low else []
        line = until_a_card_shows(view, moves)
        return BestWins(int(tree.samples), low, high, line, self.struct is TableTree)

    def _choose_game(self, is_exact: bool) -> None:
        """A bound may be that of an easier game. An exact chance may not."""

    def _moves(self, start: Position, words: Array) -> list[Move]:
        return moves_at_table(start, SimpleNamespace(played=words, length=len(words)))

    def _set_up(self, tree: Any) -> None:
        tree.pruning = self._pruning
        self._solver = solver_for(self.game, stop=self.stop)
        self._solver.serve(tree.solver, recalls_wins=True)


class RowTrees(Trees):
    """For Klondike without house rules. It takes the stock as known, and no face-down card."""

    struct = klondike.RowTree
    pay_all = klondike.pay_all
    best_wins = klondike.best_wins

    def _choose_game(self, is_exact: bool) -> None:
        """If every stock card is always in reach, there are too many ways to take some."""
        search = self.state.search
        traits = self.game._traits
        search.stock_is_free = not is_exact and traits.draw == 1 and traits.passes is None
        search.pruning = sum(SearchRule)
        if search.stock_is_free:
            search.pruning -= SearchRule.LIKELY_WINS

    def _moves(self, start: Position, words: Array) -> list[Move]:
        return self._line_builder.loosening(start, words, self.state.goal)

    @cached_property
    def _line_builder(self) -> LineBuilder:
        return LineBuilder(self.game, self.stop)

    def _set_up(self, tree: Any) -> None:
        KlondikeSolver.configure(tree.search)
        tree.search.bonus = max(tree.search.bonus, 40)
        tree.search.tighter_after = 1000
        tree.pruning = self._pruning
        tree.probes = 8
        arguments = tree.search, Board(0, 0, 0, 0), 0, Stock(0, 0, 0, 0)
        tree.solve_from = prepare(
            solve_from, *arguments, title="the Klondike search by rows"
        ).address

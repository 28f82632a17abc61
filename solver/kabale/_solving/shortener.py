"""Drive a game's search for shorter wins."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from kabale._engine.budget import FULL, STOPPED, StopFlag
from kabale._engine.memory import Struct, Workspace
from kabale._engine.packed import PackedPosition
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._solving.packing import pack, workspace_for
from kabale._solving.solver import GROWTH, Solver, Stopped, switched_on


class Progress(NamedTuple):
    moves: list[Move]
    """The shortest win so far, which nobody has replayed yet."""
    lower_bound: int


class Shortener(ABC):
    """The search for one set of rules. It owns its tables, so each thread needs its own."""

    struct: ClassVar[type[Struct]]
    """It has a `search` with a budget, a mask `pruning`, the `best` length and a `lower_bound`."""
    pruning_rules: ClassVar[Mapping[str, int]]
    buffer_words = Solver.buffer_words

    def __init__(
        self, game: Game, max_nodes: int, stop: StopFlag, without: Collection[str] = ()
    ) -> None:
        """`without` names rules to switch off, which must change no shortest length."""
        self._game, self._max_nodes, self._stop = game, max_nodes, stop
        self._pruning = switched_on(self.pruning_rules, without)
        self._allocate(self.buffer_words)
        self._prepare(pack([game.deal(0)])[0])

    @property
    def nodes(self) -> int:
        """Those spent on the latest position."""
        return int(self._state.search.budget.nodes)

    @abstractmethod
    def _prepare(self, packed: PackedPosition) -> None:
        """Load or compile the kernel."""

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
            self._attempt(packed, effort)
            while self._state.search.budget.halt == FULL:
                nodes = self.nodes
                self._allocate(GROWTH * self._words)
                self._restart(length_of(progress.moves), nodes)
                self._attempt(packed, effort)
            state, moves = self._state, progress.moves
            if state.best < length_of(moves):
                moves = self._best_line(position)
                assert length_of(moves) == state.best, "the search has miscounted its line"
            yield (progress := Progress(moves, max(progress.lower_bound, int(state.lower_bound))))
            if state.search.budget.halt == STOPPED:
                raise Stopped
            if state.search.budget.halt or progress.lower_bound >= length_of(moves):
                return

    def _restart(self, best: int, nodes: int) -> None:
        budget = self._state.search.budget
        budget.limit, budget.nodes, budget.next_check, budget.halt = self._max_nodes, nodes, 0, 0
        self._state.best = best

    def _allocate(self, words: int) -> None:
        self._workspace: Workspace[Any] = workspace_for(self.struct, self._game, self._stop, words)
        self._state, self._words = self._workspace.root, words
        self._state.pruning = self._pruning

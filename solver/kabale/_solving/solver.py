"""Drive a game's compiled search: hold its memory, and give it more when a deal needs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from kabale._engine.budget import FULL, LOST, STOPPED, WON, StopFlag
from kabale._engine.compiler import prepare
from kabale._engine.memory import Array, Struct, Workspace
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.packing import pack, workspace_for

WIN = 0
"""The usual goal."""
GROWTH = 8


class Stopped(Exception):
    """The stop flag was raised before the work was done."""


class Solver(ABC):
    """The search for one set of rules. It owns its tables, so each thread needs its own."""

    title: ClassVar[str]
    search_struct: ClassVar[type[Struct]]
    """All that the search keeps. It has a `budget`, a `goal`, and a bit mask `pruning`."""
    solve_all: ClassVar[Callable[[Any, Array, Array, Array], int]]
    """The entry (search, packed, verdicts, nodes). It returns how many positions it finished,
    and if that is not all of them, `search.budget.halt` is STOPPED or FULL."""
    pruning_rules: ClassVar[Mapping[str, int]]
    """The name of each pruning rule, and its bit in `search.pruning`."""
    cards_a_step: ClassVar[int]
    """How many cards come home at a time: one to a foundation, or a whole suit."""
    buffer_words = 1 << 23
    """The size of each buffer for ordinary deals. Verdicts and node counts do not depend on it."""

    def __init__(
        self,
        game: Game,
        max_nodes: int,
        stop: StopFlag | None = None,
        without: Collection[str] = (),
    ) -> None:
        """`without` names pruning rules to switch off, which must change no verdict."""
        self.game = game
        self._max_nodes = max_nodes
        self.stop = stop or StopFlag()
        self._pruning = switched_on(self.pruning_rules, without)
        self._workspace = self._allocate(self.buffer_words)
        prepare(
            type(self).solve_all,
            self._workspace.root,
            pack([]),
            *result_arrays(0),
            title=self.title,
        )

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
            done += self._run(self._workspace, goal, packed[done:], verdicts[done:], nodes[done:])
            if done < len(packed):
                large = slice(done, done + 1)
                self._run_large(goal, packed[large], verdicts[large], nodes[large])
                done += 1
        return verdicts, nodes

    def can_win(self, position: Position) -> bool:
        return bool(self.solve_packed(pack([position]))[0][0] == WON)

    def solve_position(self, position: Position, goal: int = WIN) -> tuple[int, int, list[Move]]:
        """The verdict, the node count and, for a win, moves that nobody has replayed yet."""
        packed, (verdicts, nodes) = pack([position]), result_arrays(1)
        workspace = self._workspace
        if not self._run(workspace, goal, packed, verdicts, nodes):
            workspace = self._run_large(goal, packed, verdicts, nodes)
        moves = self._expand(position, workspace.root) if verdicts[0] == WON else []
        return int(verdicts[0]), int(nodes[0]), moves

    def way_on(self, view: Position) -> tuple[int, list[Move]]:
        """WON, with moves that end by showing an unseen card; or LOST, however such cards lie.

        The view must have some. This tries every move, which is quick at a dead end of Scorpion.
        """
        lines: dict[Position, list[Move]] = {view: []}
        waiting = [view]
        while waiting and not self.stop.is_set():
            position = waiting.pop()
            for move in position.legal_moves():
                after, line = position.play(move)._without_idle_redeals(), [*lines[position], move]
                if after._shows_unseen:
                    return WON, line
                is_idle = position._is_shift(move) and not position._talon
                if after not in lines and not is_idle:
                    lines[after] = line
                    waiting.append(after)
        if waiting:
            raise Stopped
        return LOST, []

    def _run(self, workspace: Workspace[Any], goal: int, packed: Array, *results: Array) -> int:
        search = workspace.root
        search.goal = goal
        done = type(self).solve_all(search, packed, *results)
        if done < len(packed) and search.budget.halt == STOPPED:
            raise Stopped
        assert done == len(packed) or search.budget.halt == FULL
        return done

    def _run_large(self, goal: int, packed: Array, *results: Array) -> Workspace[Any]:
        """Solve one position that outgrew the ordinary buffers, in larger ones of its own."""
        size = self.buffer_words
        while True:
            size *= GROWTH
            workspace = self._allocate(size)
            if self._run(workspace, goal, packed, *results):
                return workspace

    def _allocate(self, buffer_words: int) -> Workspace[Any]:
        workspace: Workspace[Any] = workspace_for(
            self.search_struct, self.game, self.stop, buffer_words
        )
        self.configure(workspace.root)
        workspace.root.budget.limit, workspace.root.pruning = self._max_nodes, self._pruning
        return workspace


def switched_on(rules: Mapping[str, int], without: Collection[str]) -> int:
    return sum(rules.values()) - sum(rules[name] for name in set(without))


def result_arrays(count: int) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    return np.zeros(count, np.uint8), np.zeros(count, np.int64)

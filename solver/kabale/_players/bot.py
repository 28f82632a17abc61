"""Drive a compiled player."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from kabale._engine.memory import Array
from kabale._players.options import PlayerOptions
from kabale._players.protocol import Ending, Outcomes, Player
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.kernel import Kernel
from kabale._solving.packing import pack, result_arrays
from kabale._solving.scores import Scores
from kabale._solving.searches import solver_for
from kabale._solving.solver import Solver
from kabale._stopping import LOST, StopFlag

_NODES_TO_RULE_OUT = 100_000


class Bot(Kernel, Player, ABC):
    """A compiled player. It draws its luck from the seed and the cards on view, and no others.

    A deal's nodes are those of its searches, the positions that its net rated, or its decisions.
    """

    play_all: ClassVar[Callable[[Any, Array, Array, Array], None]]
    """The entry (struct, packed, cards home, nodes). The struct has a `seed`."""
    skips_lost_games: ClassVar[bool] = False
    """Whether it takes so long to lose that it pays to ask the solver first."""

    def __init__(self, game: Game, options: PlayerOptions, seed: int, stop: StopFlag) -> None:
        self.options = options
        super().__init__(game, stop)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        """From 0 to 2**64 - 1."""
        self.state.seed = np.uint64(seed).astype(np.int64)

    @abstractmethod
    def _moves_played(self, start: Position) -> list[Move]:
        """The real moves of the game that has just been played from this position."""

    def score(self, packed: Array) -> Scores:
        cards, nodes = result_arrays(len(packed))
        self.call(type(self).play_all, packed, cards, nodes)
        return Scores.of_games(cards, nodes)

    def play(self, packed: Array) -> Outcomes:
        if not self.skips_lost_games:
            return super().play(packed)
        verdicts, nodes = result_arrays(len(packed))
        playable = self._solver.solve_packed(packed)[0] != LOST
        verdicts[playable], nodes[playable] = super().play(packed[playable])
        return verdicts, nodes

    def moves(self, start: Position) -> list[Move]:
        """The real moves of its game, whether that is won or lost."""
        self.score(pack([start]))
        return self._moves_played(start)

    def whole_game(self, start: Position) -> tuple[list[Move], Ending]:
        return self.moves(start), "resigned"

    @cached_property
    def _solver(self) -> Solver:
        return solver_for(self.game, _NODES_TO_RULE_OUT, self.stop)

"""Drive a compiled player."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from kabale._engine.memory import Array
from kabale._engine.table.moves import CARD_BITS, NO_CARD, TARGET_BITS
from kabale._engine.table.table import NOWHERE
from kabale._players.findings import Columns
from kabale._players.options import PlayerOptions
from kabale._players.protocol import Ending, Player
from kabale._rules.game import Game, Position
from kabale._rules.moves import TO_COLUMN, TO_FOUNDATION, Move
from kabale._solving.kernel import Kernel
from kabale._solving.klondike_moves import CARD_OF_BIT, draws_to, turn_of
from kabale._solving.packing import pack, result_arrays
from kabale._solving.scores import Scores
from kabale._solving.searches import solver_for
from kabale._solving.solver import Solver
from kabale._stopping import LOST, StopFlag

_SOLVER_NODES = 200_000


class Bot(Kernel, Player, ABC):
    """A compiled player. It draws its luck from the seed and the cards on view, and no others.

    A deal's nodes are those of its searches, the positions that its net rated, or its decisions.
    """

    play_all: ClassVar[Callable[[Any, Array, Array, Array], None]]
    """The entry (struct, packed, cards home, nodes)."""
    skips_lost_games: ClassVar[bool] = False
    """Whether it takes so long to lose that it pays to ask the solver first."""

    def __init__(self, game: Game, options: PlayerOptions, seed: int, stop: StopFlag) -> None:
        self.options = options
        super().__init__(game, stop)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        """From 0 to 2**64 - 1."""
        self.seed = seed
        if "seed" in self.state.dtype.names:
            self.state.seed = np.uint64(seed).astype(np.int64)

    @abstractmethod
    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        """The real moves of the game that has just brought so many cards home from here."""

    def score(self, packed: Array) -> Scores:
        cards, nodes = result_arrays(len(packed))
        self.call(type(self).play_all, packed, cards, nodes)
        return Scores.of_games(cards, nodes)

    def play(self, packed: Array) -> Columns:
        if not self.skips_lost_games:
            return super().play(packed)
        verdicts, nodes = result_arrays(len(packed))
        playable = self.solver.solve_packed(packed)[0] != LOST
        played = super().play(packed[playable])
        verdicts[playable] = played["verdict"]
        nodes[playable] = played["nodes"]
        return {"verdict": verdicts, "nodes": nodes}

    def whole_game(self, start: Position, packed: Array) -> tuple[list[Move], Ending]:
        return self._moves_played(start, self.score(packed).cards[0]), "resigned"

    def moves(self, start: Position) -> list[Move]:
        """The real moves of its game, whether that is won or lost."""
        return self.whole_game(start, pack([start]))[0]

    @cached_property
    def solver(self) -> Solver:
        return solver_for(self.game, _SOLVER_NODES, self.stop)


def moves_at_table(position: Position, game: Any) -> list[Move]:
    """The real moves of a game that has been played on the compiled table."""
    moves = []
    for word in game.played[: game.length].tolist():
        for move in _moves_of(position, word):
            position = position.play(move)
            moves.append(move)
    return moves


def _moves_of(position: Position, word: int) -> Iterator[Move]:
    """`_engine/table/moves.py` has a picture of the word."""
    word, bit = divmod(word, 1 << CARD_BITS)
    word, worried = divmod(word, 1 << CARD_BITS)
    goes_up, target = divmod(word, 1 << TARGET_BITS)
    if bit == NO_CARD:
        yield turn_of(position)
        return
    card = CARD_OF_BIT[bit]
    yield from draws_to(position, card)
    if worried not in (NO_CARD, bit):
        yield TO_COLUMN[CARD_OF_BIT[worried]][target]
    if goes_up and target != NOWHERE:
        column = next(column for column in position.tableau if card in column)
        yield TO_COLUMN[column[column.index(card) + 1]][target]
    yield TO_FOUNDATION[card] if goes_up else TO_COLUMN[card][target]

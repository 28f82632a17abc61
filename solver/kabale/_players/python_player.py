"""Play whole games on the plain rules, asking a Python function for each move."""

from __future__ import annotations

import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kabale._errors import InputError
from kabale._players.protocol import Misplay, Player, Scores, scores_of
from kabale._rules.cards import CARD_NUMBERS, DECK, UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._solving.packing import Decks

Chooser = Callable[[Any, np.random.Generator], str | None]
"""A user's strategy: given a view and a generator, it returns a move, or None to resign."""

MOST_VISITS = 20
"""A game is lost on reaching one position this often. One repeat may be chance; this is a loop."""
MOST_MOVES = 5_000
"""A game is lost after this many moves, which ends a walk too aimless even to repeat itself."""


class PythonPlayer(Player):
    """Its node count for a deal is the number of moves that it made."""

    def __init__(self, choose: Chooser, game: Game, seed: int, stop: StopFlag) -> None:
        self._choose = choose
        self._game = game
        self._seed = seed
        self._stop = stop

    def score(self, decks: Decks) -> Scores:
        cards, nodes = np.empty(len(decks), np.uint8), np.empty(len(decks), np.int64)
        for row, deck in enumerate(decks.tolist()):
            end, moves = self._play_out(self._game._lay_out(tuple(DECK[n] for n in deck)), row)
            cards[row], nodes[row] = end._score, len(moves)
        return scores_of(cards, nodes)

    def line(self, opening: Position, cards: int) -> list[Move]:
        return self._play_out(opening, 0)[1]

    def _play_out(self, position: Position, row: int) -> tuple[Position, list[Move]]:
        """The last position of a game, and the moves that led to it."""
        from kabale._solving.solver import Stopped

        rng = _generator(self._seed, position.view())
        moves: list[Move] = []
        visits: Counter[Position] = Counter()
        while not position.is_won and len(moves) < MOST_MOVES and position.legal_moves():
            if self._stop.is_set():
                raise Stopped
            place = position._without_idle_redeals()
            visits[place] += 1
            if visits[place] == MOST_VISITS:
                break
            try:
                move = self._choose(position.view(), rng)
            except (Exception, SystemExit) as error:
                raise Misplay(row, f"move {len(moves) + 1}: it raised {describe(error)}") from error
            if move is None:
                break
            try:
                position = position.play(move)
            except InputError as error:
                raise Misplay(row, f"move {len(moves) + 1}: {error}") from None
            moves.append(Move(move))
        return position, moves


def describe(error: BaseException) -> str:
    """An error in a user's code, with the last line of theirs that it passed through."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    ours = Path(__file__).parents[1]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not Path(frame.filename).is_relative_to(ours) and "<frozen" not in frame.filename:
            return f"{text} ({frame.filename}, line {frame.lineno})"
    return text


def _generator(seed: int, opening: Position) -> np.random.Generator:
    """Seeded by the cards on view. The deal number would give away all the others."""
    cards = [card for column in opening.tableau for card in column if card is not UNSEEN]
    return np.random.default_rng([seed, *(CARD_NUMBERS[card] for card in cards)])

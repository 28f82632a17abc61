"""Play whole games on the plain rules, asking a Python function for each move."""

from __future__ import annotations

import traceback
from collections import Counter
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import InputError
from kabale._players.protocol import CIRCLED, Ending, Misplay, Player
from kabale._rules.cards import CARD_NUMBERS, UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.packing import unpack
from kabale._solving.scores import Scores
from kabale._stopping import StopFlag

Chooser = Callable[[Any, np.random.Generator], str | None]
"""A user's strategy: given a view and a generator, it returns a move, or None to resign."""

MAX_VISITS = 20
"""A game is lost on reaching one position this often. One repeat may be chance; this is a loop."""
MAX_MOVES = 5_000
"""A game is lost after this many moves, which ends a walk too aimless even to repeat itself."""


class PythonPlayer(Player):
    """Its node count for a deal is the number of moves that it made."""

    def __init__(self, choose: Chooser, game: Game, seed: int, stop: StopFlag) -> None:
        self._choose = choose
        self.game = game
        self._seed = seed
        self._stop = stop

    def score(self, packed: Array) -> Scores:
        cards = np.empty(len(packed), np.uint8)
        nodes = np.empty(len(packed), np.int64)
        circled = np.zeros(len(packed), bool)
        for row, start in enumerate(unpack(self.game, packed)):
            moves: list[Move] = []
            end, ending = self._play_out(start, int(packed.known[row]), moves, row)
            cards[row] = end._score
            nodes[row] = len(moves)
            circled[row] = ending == "circles"
        scores = Scores.of_games(cards, nodes)
        scores.verdicts[circled] = CIRCLED
        return scores

    def whole_game(self, start: Position, packed: Array) -> tuple[list[Move], Ending]:
        moves: list[Move] = []
        return moves, self._play_out(start, int(packed.known[0]), moves, 0)[1]

    def _play_out(
        self, position: Position, known: int, moves: list[Move], row: int
    ) -> tuple[Position, Ending]:
        """Add the game's moves to the list, and return its last position."""
        view_of = eyes(position, known)
        rng = _generator(self._seed, view_of(position))
        visits: Counter[Position] = Counter()
        while not position.is_won and position.legal_moves():
            self._stop.heed()
            if len(moves) == MAX_MOVES:
                return position, "too-long"
            place = position._without_idle_redeals()
            visits[place] += 1
            if visits[place] == MAX_VISITS:
                return position, "circles"
            try:
                move = self._choose(view_of(position), rng)
            except (Exception, SystemExit) as error:
                raise Misplay(row, f"move {len(moves) + 1}: it raised {describe(error)}") from error
            if move is None:
                break
            try:
                position = position.play(move)
            except InputError as error:
                raise Misplay(row, f"move {len(moves) + 1}: {error}") from None
            moves.append(Move(move))
        return position, "resigned"


def eyes(start: Position, known: int) -> Callable[[Position], Position]:
    """What gives the view of each position in turn. `known` is that of a `PackedPosition`."""
    cards = enumerate(chain(start._talon, *start.tableau))
    unknown = {card for at, card in cards if not known >> at & 1}.difference(*start._face_up)
    if unknown == set(start._cards) - set(start.view()._cards):
        return type(start).view
    stock = set(start._others.undealt)

    def view_of(position: Position) -> Position:
        nonlocal stock
        drawn = stock
        stock = set(position._others.undealt)
        unknown.difference_update(drawn - stock, position._others.waste[-1:], *position._face_up)
        return position._with_cards(lambda card: UNSEEN if card in unknown else card)

    return view_of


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

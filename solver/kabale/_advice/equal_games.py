"""One game to stand for all that differ from it only by an exchange of suits.

Where columns are built by suit, any exchange leaves the game the same. Where they are built in
alternating colours, the two suits of a colour must stay together.
"""

from collections.abc import Iterable

from kabale._engine.memory import Array
from kabale._rules.cards import KING, SUITS
from kabale._rules.game import Game
from kabale._rules.moves import Move

_PAIRS = "CS", "DH"


def standard_suits(game: Game, packed: Array) -> str:
    """The suits of one packed position that take the places of C, D, H and S.

    They go by the order in which they first appear, and so equal games come out the same. A suit
    that never appears has gone home whole, as has any other that might take its place.
    """
    cards = packed.cards[0, : _cards_in_play(packed)].tolist()
    met = list(dict.fromkeys([*(SUITS[card // KING] for card in cards), *SUITS]))
    if game._traits.by_suit:
        return "".join(met)
    pairs = [sorted(pair, key=met.index) for pair in _PAIRS]
    black, red = sorted(pairs, key=lambda pair: met.index(pair[0]))
    return "".join([black[0], *red, black[1]])


def standardised(game: Game, packed: Array) -> Array:
    """Packed positions, each with its suits exchanged for the standard ones."""
    standard = packed.copy()
    for row in range(len(packed)):
        one = packed[row : row + 1]
        suits = standard_suits(game, one)
        cards = one.cards[0, : _cards_in_play(one)].tolist()
        exchanged = [suits.index(SUITS[card // KING]) * KING + card % KING for card in cards]
        standard.cards[row, : len(cards)] = exchanged
    return standard


def in_own_suits(moves: Iterable[Move], suits: str) -> list[Move]:
    """A line of the standard game, for the position that has these `standard_suits`."""
    exchange = str.maketrans(SUITS, suits)
    return [Move(move.translate(exchange)) for move in moves]


def _cards_in_play(packed: Array) -> int:
    return int(packed.heights[0].sum()) + int(packed.talon_size[0])

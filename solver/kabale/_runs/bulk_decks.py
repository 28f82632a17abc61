"""Turn many deck strings and plain lists of cards into decks at once."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kabale._formats.decks import DECK_DIGITS, orders_for, places
from kabale._rules.cards import DECK, KING
from kabale._rules.game import Game

_NO_CARD = 63
_TOO_LONG = "?" * DECK_DIGITS


def _table(words: Iterable[str], meanings: range, kind: str) -> NDArray[np.uint8]:
    table = np.full(1 << 16, _NO_CARD, np.uint8)
    table[np.frombuffer("".join(words).encode(), kind)] = meanings
    return table


_CARD_OF_PAIR = _table(DECK, range(len(DECK)), "<u2")
_RANK_OF_PAIR = _table((f"{rank + 1:02}" for rank in range(KING)), range(KING), "<u2")
_SUIT_OF_DIGIT = _table("1234", range(0, len(DECK), KING), "u1")


def plain_decks(
    game: Game, texts: Iterable[str], order: str | None
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The decks of deck strings and of lists such as `9S 7S ...`, and which texts are just that."""
    fitted = (text.ljust(DECK_DIGITS) if len(text) <= DECK_DIGITS else _TOO_LONG for text in texts)
    data = "".join(fitted).encode("ascii", "replace")
    cells = np.frombuffer(data, [("pair", "<u2"), ("last", "u1")]).reshape(-1, len(DECK))
    pairs, last = cells["pair"], cells["last"]
    decks = _CARD_OF_PAIR.take(pairs)
    decks[(last != ord(" ")) & (last != ord(","))] = _NO_CARD
    if order not in orders_for(game, [len(DECK)]):
        decks[:] = _NO_CARD
    elif order != "dealt":
        decks = decks[:, places(game, order)]
    if (rows := np.flatnonzero(decks[:, 0] == _NO_CARD)).size:
        numbers = _RANK_OF_PAIR.take(pairs[rows]) + _SUIT_OF_DIGIT.take(last[rows])
        decks[rows] = np.minimum(numbers, _NO_CARD)
    return decks, np.bitwise_or.reduce(np.int64(1) << decks, axis=1) == (1 << len(DECK)) - 1

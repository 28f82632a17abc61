"""Numbers that describe a fresh deal, found for many at once. docs/runs.md defines them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._rules.cards import DECK, KING
from kabale._rules.game import Game
from kabale._rules.openings import dealt_heights

FEATURES = {
    "ace_depth": "cards that lie on aces",
    "undealt_aces": "aces in the stock or reserve",
    "face_down_aces": "aces face down",
    "face_down_kings": "kings face down",
    "blockers": "cards above one that they need",
    "opening_moves": "cards that can move at the start",
    "can_move": "whether any card can move at all",
}
"""The name of each column, and the same in words."""

Cards = NDArray[np.int64]
"""For each deal a set of cards, with a bit for each index in `DECK`."""

_SUIT = (1 << KING) - 1
_ACES = sum(1 << KING * suit for suit in range(4))
_KINGS = _ACES << KING - 1
_RED = _SUIT << KING | _SUIT << 2 * KING
_BLACK = (1 << len(DECK)) - 1 ^ _RED
_LOWER_IN_SUIT = np.array([(1 << card) - (1 << card - card % KING) for card in range(len(DECK))])


def features_of(game: Game, cards: NDArray[np.uint8]) -> dict[str, NDArray[np.uint8]]:
    """`cards` is that field of the packed deals."""
    traits, places = game._traits, np.ascontiguousarray(cards.T)
    cuts = np.cumsum(dealt_heights(game))
    *columns, talon = np.split(np.int64(1) << places, cuts)
    hidden = [column[:count] for column, count in zip(columns, traits.face_down, strict=True)]
    face_down = _all(np.concatenate(hidden))
    shown = [_all(column) & ~face_down for column in columns]
    ends = [column[-1] for column in columns]
    if traits.talon == "stock":
        draws = _all(talon[traits.draw - 1 :: traits.draw]) | talon[-1]
        wanted = _accepted_by(game, _all(ends)) | _ACES
        movable = ever = (_all(shown) | draws) & wanted
        needs = np.split(_LOWER_IN_SUIT[places], cuts)
    else:
        movable = _onto_other_columns(game, shown, ends)
        for index, card in enumerate(talon):
            shown[index], ends[index] = shown[index] | card, card
        ever = movable | _onto_other_columns(game, shown, ends)
        needs = [(column & ~_KINGS) << 1 for column in columns]
    found = {
        "ace_depth": sum(_count(pile & _ACES) for column in columns for pile in _piles(column)),
        "undealt_aces": _count(_all(talon) & _ACES),
        "face_down_aces": _count(face_down & _ACES),
        "face_down_kings": _count(face_down & _KINGS),
        "blockers": sum(
            pile & need != 0
            for column, column_needs in zip(columns, needs, strict=False)
            for pile, need in zip(_piles(column), column_needs, strict=True)
        ),
        "opening_moves": _count(movable),
        "can_move": ever != 0,
    }
    return {name: np.asarray(found[name], np.uint8) for name in FEATURES}


def _all(sets: Any) -> Any:
    return np.bitwise_or.reduce(sets)


def _count(cards: Cards) -> NDArray[np.uint8]:
    return np.bitwise_count(cards)


def _piles(column: Cards) -> Any:
    """What lies under each card."""
    return np.bitwise_or.accumulate(column) ^ column


def _accepted_by(game: Game, cards: Cards) -> Any:
    lower = (cards & ~_ACES) >> 1
    if game._traits.build == "suit":
        return lower
    black, red = (
        _all([(lower & colour) >> KING * suit for suit in range(4)]) & _SUIT
        for colour in (_BLACK, _RED)
    )
    return black * (_ACES & _RED) | red * (_ACES & _BLACK)


def _onto_other_columns(game: Game, shown: list[Cards], ends: list[Cards]) -> Any:
    face_up = _all(shown)
    return _all(
        [_accepted_by(game, end) & face_up & ~own for own, end in zip(shown, ends, strict=True)]
    )

"""Numbers that describe a fresh deal, found for many at once. docs/runs.md defines them."""

from collections.abc import Iterable

import numpy as np

from kabale._engine.memory import Array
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

_HOST_SUITS = {"suit": [[0, 1, 2, 3]], "alternate": [[1, 0, 0, 1], [2, 3, 3, 2]]}
"""In each list, a suit that clubs, diamonds, hearts and spades may be laid on."""


def features_of(game: Game, cards: Array) -> dict[str, Array]:
    """`cards` is that field of the packed deals. A card's place is its index there."""
    traits = game._traits
    heights = dealt_heights(game)
    places = np.empty((4, KING, len(cards)), np.uint8)  # by suit, rank and deal
    cells = len(cards) * cards.T.astype(np.intp) + np.arange(len(cards))
    places.ravel()[cells] = np.arange(len(DECK), dtype=np.uint8)[:, None]

    # These go by place. The talon is one more pile, after the columns.
    talon_size = len(DECK) - sum(heights)
    sizes = [*heights, talon_size]
    pile = np.arange(len(sizes), dtype=np.uint8).repeat(sizes)
    row = np.concatenate([np.arange(size) for size in sizes])
    is_dealt = pile < len(heights)
    depth = (np.repeat(sizes, sizes) - 1 - row) * is_dealt
    is_face_down = row < np.repeat([*traits.face_down, 0], sizes)
    is_shown = is_dealt & ~is_face_down
    is_end = is_dealt & (depth == 0)

    if traits.talon == "stock":
        is_shown |= ~is_dealt & (((row + 1) % traits.draw == 0) | (row == talon_size - 1))
        movable = _movable(game, places, pile, is_shown, is_end)
        movable[:, 0] = is_shown[places[:, 0]]
        can_move = movable.any((0, 1))
        blockers = _above_a_lower_card(places, pile, gaps=range(1, KING))
    else:
        movable = _movable(game, places, pile, is_shown, is_end)
        can_move = movable.any((0, 1))
        # If nothing can, the reserve goes on the first columns, a card on each.
        piles = np.where(is_dealt, pile, row)
        ends = (is_end & (pile >= talon_size)) | ~is_dealt
        later = _movable(game, places[..., ~can_move], piles, ~is_face_down, ends)
        can_move[~can_move] = later.any((0, 1))
        blockers = _above_a_lower_card(places[:, ::-1], pile, gaps=[1])
    aces = places[:, :1]
    kings = places[:, -1:]
    found = {
        "ace_depth": depth[aces],
        "undealt_aces": ~is_dealt[aces],
        "face_down_aces": is_face_down[aces],
        "face_down_kings": is_face_down[kings],
        "blockers": blockers,
        "opening_moves": movable,
        "can_move": can_move[None, None],
    }
    return {name: counts.sum((0, 1), np.uint8) for name, counts in found.items()}


def _movable(game: Game, places: Array, pile: Array, is_shown: Array, is_end: Array) -> Array:
    """Which cards can be laid on the end of another pile."""
    pile = pile.take(places)
    is_end = is_end.take(places)
    fits = np.zeros(places.shape, bool)
    for suits in _HOST_SUITS[game._traits.build]:
        fits[:, :-1] |= is_end[suits, 1:] & (pile[suits, 1:] != pile[:, :-1])
    return fits & is_shown.take(places)


def _above_a_lower_card(places: Array, pile: Array, gaps: Iterable[int]) -> Array:
    """Which cards lie in a column above one of their suit that is so many ranks lower."""
    column = pile.take(places)
    found = np.zeros(places.shape, bool)
    for gap in gaps:
        is_later = places[:, gap:] > places[:, :-gap]
        found[:, gap:] |= is_later & (column[:, gap:] == column[:, :-gap])
    return found & (column != pile[-1])

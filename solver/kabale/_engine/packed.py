"""The forms in which a position and its rules are handed to the engine. This loads no numba."""

from typing import Annotated, Any

import numpy as np

from kabale._engine.memory import Bytes, Ints, Struct

COLUMNS = 7
STOCK_SIZE = 24
NO_LIMIT = 31
"""Redeals left when passes are unlimited. More than one for each stock card is no limit."""
WIN = 0
"""The usual goal of a search. goals.py has the others."""


class PackedPosition(Struct):
    """A position. A card is 13 * suit + rank, with suits C, D, H, S and ranks from 0.

    cards:  [ column 1, bottom first | ... | column 7 | talon | unused ]

    The talon is Scorpion's reserve, or Klondike's waste (top card last) and then its stock.
    A card that is nowhere in `cards` has gone to a foundation or left with its suit.

    known:  [ a bit for each card of the columns | one for each of the talon ]    the first lowest

    These are the cards that a player knows, besides those that lie face up in the columns.
    """

    cards: Annotated[Bytes, 52]
    heights: Annotated[Bytes, COLUMNS]
    face_down: Annotated[Bytes, COLUMNS]
    talon_size: int
    waste_size: int
    redeals_left: int
    known: int


class Draws(Struct):
    """Where draws end in the row of the waste and the stock: klondike/stock.py has a picture."""

    cards: int  # that a draw turns
    stops: Annotated[Ints, STOCK_SIZE + 1]
    """For each size of the waste: bit i is set if a draw can end on the row's card i."""
    needed_for: Annotated[Ints, STOCK_SIZE + 1]  # the draws that turn so many cards


class Rules(Struct):
    """Each field but `draws` is the trait of that name."""

    limits_passes: bool
    worry_back: bool
    only_when_stuck: bool
    keep_suits: bool
    by_suit: bool
    any_on_space: bool
    has_stock: bool
    has_foundations: bool
    draws: Draws


def set_rules(rules: Any, traits: Any) -> None:
    for name in set(rules.dtype.names) - {"draws"}:
        rules[name] = getattr(traits, name)
    size = max(traits.draw, 1)
    wastes = np.arange(STOCK_SIZE + 1)
    stops = [sum(1 << top >> 1 for top in range(waste, STOCK_SIZE + 1, size)) for waste in wastes]
    rules["draws"] = size, stops, (wastes + size - 1) // size

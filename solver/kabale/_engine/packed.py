"""The form in which a position of either game is handed to the engine."""

from typing import Annotated

from kabale._engine.memory import Bytes, Struct

COLUMNS = 7
STOCK_SIZE = 24
NO_LIMIT = 31
"""Redeals left when passes are unlimited. More than one for each stock card is no limit."""


class PackedPosition(Struct):
    """A position. A card is 13 * suit + rank, with suits C, D, H, S and ranks from 0.

    cards:  [ column 1, bottom first | ... | column 7 | talon | unused ]

    The talon is Scorpion's reserve, or Klondike's waste (top card last) and then its stock.
    A card that is nowhere in `cards` has gone to a foundation or left with its suit.
    """

    cards: Annotated[Bytes, 52]
    heights: Annotated[Bytes, COLUMNS]
    face_down: Annotated[Bytes, COLUMNS]
    talon_size: int
    waste_size: int
    redeals_left: int
    seen_talon: int  # a bit for each card of the talon that a player has seen, the first lowest

"""What a heuristic is told of a move, and an agent of the table. This loads no numba.

docs/strategies.md defines the first, and docs/learning.md the second.
"""

from enum import IntEnum
from typing import NamedTuple


class Features(NamedTuple):
    # Where the card comes from.
    reveals: int
    reveal_depth: int
    face_down_below: int
    empties_column: int
    space_for_king: int
    from_king_column: int
    from_stock: int
    stock_place: int
    # Where it goes.
    to_foundation: int
    safe_to_foundation: int
    foundation_lead: int
    to_column: int
    to_space: int
    onto_king_run: int
    # What kind of move it is.
    rank: int
    cards_moved: int
    splits_run: int
    worries_back: int
    turns_stock: int
    deals_reserve: int
    # What it leads to.
    allows_reveal: int
    prepares_reveal: int
    allows_moves: int
    blocks_moves: int
    # The position, which is the same for all its moves.
    face_down: int
    spaces: int
    undealt: int
    cards_home: int


FEATURES = Features._fields


class Field(IntEnum):
    """An observation has a row of these for each card. Its last row is about the table."""

    unseen, home, face_up, column, cards_on_it, face_down_below = range(6)
    covers, is_end, is_built, is_bottom, stock_place, in_reach = range(6, 12)


OBSERVATION = 53, len(Field)
ONTO_CARD, ONTO_SPACE, UP, TURNING = range(0, 4 * 52, 52)
"""An action is one of the first three plus the number of a card, or else the last."""

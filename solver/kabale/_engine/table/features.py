"""What a heuristic is told of a move. docs/own-strategy.md defines each. This loads no numba."""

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

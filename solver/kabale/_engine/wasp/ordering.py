"""Which move to try first. The order changes no verdict."""

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import kernel
from kabale._engine.random import below
from kabale._engine.scorpion.position import DECK, NON_KINGS
from kabale._engine.wasp.position import WaspPosition
from kabale._engine.wasp.state import WaspSearch

# What a move is worth, beside a point for each time that it has lost: see scorpion/ordering.py.
_FREES_COLUMN = 100
_TURNS_UP = 20
_MAKES_JOIN = 10
_NOISE = 30  # at most, and none in the first run


@kernel
def first_choice(search: WaspSearch, position: WaspPosition, moves: int, joins: int) -> int:
    """The card to try next, from a mask that is not empty. Joins come before cuts."""
    moves = moves & joins or moves
    best, most = 0, -1
    while moves:
        card, moves = lowest_index(moves), without_lowest(moves)
        uncovered = 1 << position.support[card] & DECK
        follower = uncovered >> 1 & NON_KINGS & ~position.face_down & ~position.reserve
        worth = search.failures[card] + (below(search.random, _NOISE) if search.run else 0)
        worth += _FREES_COLUMN if follower & position.bottoms & ~position.beneath[card] else 0
        worth += _TURNS_UP if uncovered & position.face_down else 0
        worth += _MAKES_JOIN if follower else 0
        if worth > most:
            best, most = card, worth
    return best

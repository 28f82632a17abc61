"""Dealing the reserve, and with it the shifting of whole columns.

A face-up king at the bottom of a column may shift to an empty one. That changes nothing but
which piles lie in columns 1 to 3 when the reserve comes down, so the search never plays it.
One empty column is enough to put all such piles and all spaces in any order. So a position
remembers as `shiftable` the bottom kings that were face up when a column was last empty, with
the king that filled it, and the reserve is dealt to every arrangement of those piles and the
spaces. No other arrangement can be reached, so this is exact under every variant.
"""

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.scorpion.position import GROUND, HAND, NON_KINGS, Position, lift_suits, put_on
from kabale._engine.scorpion.sleep import wake_for_reserve
from kabale._engine.scorpion.state import RESERVE_SIZE, Search

_SPACE = 1 << GROUND


@inlined
def load_reserve(search: Search, packed: PackedPosition) -> None:
    """Note the reserve's cards, and the bottom card of each column that they go to."""
    talon = 0
    for column in range(COLUMNS):
        talon += packed.heights[column]
    start = 0
    for column in range(RESERVE_SIZE):
        search.reserve_cards[column] = packed.cards[talon + column] if packed.talon_size else HAND
        search.first_bottoms[column] = packed.cards[start] if packed.heights[column] else GROUND
        start += packed.heights[column]


@kernel
def list_dealings(search: Search, position: Position) -> int:
    """Fill `search.dealings` with each trio that the reserve can land on, and count them."""
    total = 0
    firsts = _possible_ends(search, position, 0)
    while firsts:
        first, firsts = lowest_index(firsts), without_lowest(firsts)
        seconds = _possible_ends(search, position, 1) & ~(1 << first & ~_SPACE)
        while seconds:
            second, seconds = lowest_index(seconds), without_lowest(seconds)
            thirds = _possible_ends(search, position, 2) & ~((1 << first | 1 << second) & ~_SPACE)
            while thirds:
                third, thirds = lowest_index(thirds), without_lowest(thirds)
                if (first == GROUND) + (second == GROUND) + (third == GROUND) <= position.spaces:
                    dealing = search.dealings[total]
                    dealing[0], dealing[1], dealing[2] = first, second, third
                    total += 1
    return total


@kernel
def _possible_ends(search: Search, position: Position, column: int) -> int:
    """The exposed cards that this column can be made to end in, and `_SPACE` if it can be empty."""
    bottoms = 1 << search.first_bottoms[column]
    ends = 0
    if bottoms & (_SPACE | NON_KINGS & ~position.unplaced | position.shiftable):
        bottoms = position.shiftable
        ends = _SPACE
    exposed = position.exposed
    while exposed:
        card, exposed = lowest_index(exposed), without_lowest(exposed)
        if position.beneath[card] & bottoms:
            ends |= 1 << card
    return ends


@kernel
def deal_reserve(search: Search, position: Position, dealing: int) -> None:
    """Deal the reserve in one of the ways that `list_dealings` has just found."""
    for column in range(RESERVE_SIZE):
        target = int(search.dealings[dealing][column])
        wake_for_reserve(position, position.beneath[target])
        put_on(position, int(search.reserve_cards[column]), target)
    position.reserve = 0
    if not search.rules.keep_suits:
        lift_suits(position)

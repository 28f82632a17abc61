"""The ways of one position, and the points of each."""

from typing import Annotated

from kabale._engine.bits import count, deposit, lowest
from kabale._engine.coach.counts import PASS_WORTH, Count
from kabale._engine.compiler import inlined
from kabale._engine.klondike.view import Talon, ahead
from kabale._engine.memory import Floats, Ints, Struct

MAX_WAYS = 60
NO_WAY = -1
_COUNTS = len(Count)
_FIRST_NINE = (1 << 9) - 1


class Way(Struct):
    end: int  # its last node or step, in the tree of plans
    cards: int  # those that it moves, as far as they count as moves
    counts: Annotated[Ints, _COUNTS]


class Ways(Struct):
    # Set by Python.
    points: Annotated[Floats, _COUNTS]  # for each count
    sight: int  # the most moves of a way that it finds, or 0 for no limit

    listed: Annotated[list[Way], MAX_WAYS]
    size: int


@inlined
def best_way(ways: Ways) -> int:
    """The end of the way with most points. A tie goes to the first, which is also the shortest."""
    best = NO_WAY
    most = 0.0
    for index in range(ways.size):
        way = ways.listed[index]
        points = 0.0
        for each in range(_COUNTS):
            points += ways.points[each] * way.counts[each]
        if best == NO_WAY or points > most:
            best = way.end
            most = points
    return best


@inlined
def count_stock(way: Way, before: Talon, after: Talon, ready: int) -> None:
    """`ready` has the places of the stock cards that can be played after the way."""
    redeals = before.redeals - after.redeals
    way.counts[Count.BEHIND] = count(after.left & -lowest(ready))
    way.counts[Count.EARLY] = count(ready & deposit(_FIRST_NINE, after.left))
    way.counts[Count.STOCK_CARDS] = count(before.left ^ after.left)
    way.counts[Count.STOCK_LEFT] = count(ahead(after)) - PASS_WORTH * redeals

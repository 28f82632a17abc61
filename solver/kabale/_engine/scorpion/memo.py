"""What a search remembers of a deal: the positions that it has settled, and the moves that lost.

Rule `transpositions`: settle each position once. It holds under every variant.
An unplaced card still lies where it did at the start, unless it came from the reserve. So the mask
of unplaced cards, and one more word, say exactly what a position is:

    before the reserve   [ the mask of shiftable kings                               | 0 | 1 ]
    after it             [ what each reserve card lies on: 3 times 6 bits            | w | 0 ]

The memo is the set of such pairs that are lost, and with w set, that win with an open reserve.
"""

from kabale._engine import hash_table
from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel, replaceable
from kabale._engine.scorpion.position import Position
from kabale._engine.scorpion.state import RESERVE_SIZE, Rule, Search, uses
from kabale._stopping import LOST, WON

_BEFORE_RESERVE = 1
_WINS = 2
ANY_CARDS = 1 << 62  # the table takes no key of 0


@inlined
def forget(search: Search) -> None:
    """Start on a new deal."""
    hash_table.clear_set(search.memo)
    search.failures[:] = 0  # type: ignore[call-overload]
    search.failed = 0


@kernel
def is_known(search: Search, position: Position, verdict: int) -> bool:
    """Whether this position is remembered as LOST, or as WON."""
    key, second = pair_of(search, position, verdict)
    return hash_table.contains(search.memo, key, second)


@kernel
def remember(search: Search, position: Position, verdict: int) -> None:
    """Keep a finished result. A real win ends the search, and a halt proves nothing."""
    is_useful = verdict == LOST or (verdict == WON and search.reserve_is_open)
    if is_useful and uses(search, Rule.TRANSPOSITIONS):
        key, second = pair_of(search, position, verdict)
        hash_table.add(search.memo, key, second, search.budget)


@replaceable(by="wasp.search")
def pair_of(search: Search, position: Position, verdict: int) -> tuple[int, int]:
    key = position.unplaced | ANY_CARDS
    if position.reserve:
        return key, position.shiftable | _BEFORE_RESERVE
    return key, reserve_supports(search, position) << 2 | (_WINS if verdict == WON else 0)


@inlined
def reserve_supports(search: Search, position: Position) -> int:
    supports = 0
    for column in range(RESERVE_SIZE):
        supports = supports << 6 | position.support[search.reserve_cards[column]]
    return supports


# Rule `failures-first`: try first the card whose move has lost most often in this deal.
#
# It is likely to lose again, and quickly, and then it sleeps through all the other branches.
# The order of the moves changes no verdict, under any variant.


@inlined
def count_failure(search: Search, card: int) -> None:
    search.failures[card] += uses(search, Rule.FAILURES_FIRST)
    search.failed |= 1 << card


@inlined
def first_choice(search: Search, moves: int) -> int:
    """The card to try next, from a mask that is not empty."""
    best = lowest_index(moves)
    failed = moves & search.failed
    while failed:
        card, failed = lowest_index(failed), without_lowest(failed)
        best = card if search.failures[card] > search.failures[best] else best
    return best

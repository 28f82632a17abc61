"""Rule `failures-first`: try first the card whose move has lost most often in this deal.

It is likely to lose again, and quickly, and then it sleeps through all the other branches.
The order of the moves changes no verdict, under any variant.
"""

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import inlined
from kabale._engine.scorpion.state import FAILURES_FIRST, Search, uses


@inlined
def forget_failures(search: Search) -> None:
    search.failed = 0
    for card in range(len(search.failures)):
        search.failures[card] = 0


@inlined
def count_failure(search: Search, card: int) -> None:
    search.failures[card] += uses(search, FAILURES_FIRST)
    search.failed |= 1 << card


@inlined
def first_choice(search: Search, moves: int) -> int:
    """The card to try next, from a mask that is not empty."""
    best, failed = lowest_index(moves), moves & search.failed
    while failed:
        card, failed = lowest_index(failed), without_lowest(failed)
        best = card if search.failures[card] > search.failures[best] else best
    return best

"""The stock and the waste, as one row of cards that never changes its order.

Drawing is not a move. A card is *playable* if draws and redeals can bring it to the top of
the waste. With three cards to a draw, and d on top of the waste:

    a b c d | e f g h i j k l
          ^       ^     ^   ^    in this pass: d, then every third card, and the last
        ^     ^     ^       ^    after a redeal: every third card from the start

Sets of stock cards are masks of *places*: bit 0 is the card that was first in the row.
"""

from typing import NamedTuple

from kabale._engine.bits import count, deposit, highest_index, lowest_index, without_lowest
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Deal
from kabale._engine.packed import NO_LIMIT
from kabale._engine.rules import Draws


class Stock(NamedTuple):
    left: int  # the places that still hold a card
    now: int  # those that can be played without using up a redeal
    later: int  # those that cost one; 0 when redeals are unlimited
    redeals: int  # how many are left, or NO_LIMIT


@inlined
def stock_with(draws: Draws, left: int, waste_size: int, redeals: int) -> Stock:
    last = 1 << highest_index(left) if left else 0
    now = deposit(draws.stops[waste_size], left) | last
    later = deposit(draws.stops[0], left) & ~now if redeals else 0
    if redeals >= count(left):  # no card needs more than one redeal, so they cannot run out
        return Stock(left, now | later, 0, NO_LIMIT)
    return Stock(left, now, later, redeals)


@inlined
def take(draws: Draws, stock: Stock, place: int) -> Stock:
    """The stock after a playable card has left it. The cards before it are then the waste."""
    redeals = stock.redeals - 1 if place & stock.later else stock.redeals
    return stock_with(draws, stock.left ^ place, count(stock.left & (place - 1)), redeals)


@inlined
def still_to_try(draws: Draws, stock: Stock, place: int, after: Stock) -> Stock:
    """The stock less the cards that need no trying, once a harmless move from `place` has failed.

    Pruning rule *harmless-stock*, for all variants. Let a card leave without regrouping the rest:
    it is the last of the row, or draws are single, or no redeal follows. Let that be lost for a
    reason without the card, which therefore might as well be free. A line that begins with another
    stock card can be copied from there, if that card then costs no more redeals. So it fails too.
    """
    left, now, later, redeals = stock
    if after.left > place and draws.cards > 1 and after.redeals:
        return stock
    if place & later:
        return Stock(left, now, later & ~(place | after.now), redeals)
    return Stock(left, now & ~(place | after.now), later & ~(after.now | after.later), redeals)


@inlined
def cards_in(deal: Deal, places: int) -> int:
    cards = 0
    while places:
        cards |= deal.card_at[lowest_index(places)]
        places = without_lowest(places)
    return cards

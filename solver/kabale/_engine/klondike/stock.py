"""The stock and the waste, as one row of cards that never changes its order.

Drawing is not a move. A card is *playable* if draws and redeals can bring it to the top of
the waste. With three cards to a draw, and d on top of the waste:

    a b c d | e f g h i j k l
          ^       ^     ^   ^    in this pass: d, then every third card, and the last
        ^     ^     ^       ^    after a redeal: every third card from the start

Sets of stock cards are masks of *places*: bit 0 is the card that was first in the row.
"""

from typing import NamedTuple

from kabale._engine.bits import (
    count,
    deposit,
    extract,
    highest_index,
    lowest,
    lowest_index,
    up_to_lowest,
    without_lowest,
)
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Deal
from kabale._engine.packed import NO_LIMIT, Draws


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
def waste_of(stock: Stock) -> int:
    """With limited redeals: the places that are sure to be in the waste by the next stock move."""
    return stock.left & up_to_lowest(stock.now)


@inlined
def unpruned(draws: Draws, stock: Stock) -> Stock:
    """The stock with that waste. The search hands on one without the cards known to fail next."""
    return stock_with(draws, stock.left, count(waste_of(stock)), stock.redeals)


@inlined
def in_passing(draws: Draws, stock: Stock) -> int:
    """With limited redeals: the playable places whose card neither regroups nor buries another."""
    top = lowest(stock.now)
    if draws.cards == 1:
        return top | lowest(stock.left & ~waste_of(stock)) & stock.now
    return 0 if stock.redeals else top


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


# The part of the stock that a relaxation has to play. The other stock cards are free.
# It is the front pile or, in a hard deal, a *short stock*: the front of the row, drawn as usual.


class Pile(NamedTuple):
    places: int
    playable: int  # its last card and, in a short stock, those at the stops
    free: int  # the stock cards outside it, taken or not
    stops: int  # of a short stock, a bit for each of its cards: whether it is playable; else 0


@inlined
def front_pile(draws: Draws, stock: Stock) -> int:
    """The places at the front of the row that can only empty from the back.

    Pruning rule *front-pile*, for all variants. Take the row up to its first playable card.
    No draw can end before that card while it is there, so the card before it surfaces only
    once it has left, and so on down. While redeals remain, one of them can always stop at the
    end of the first draw, so the pile ends there at the latest.
    """
    ends = stock.now | stock.later
    if stock.redeals:
        ends |= deposit(draws.stops[0], stock.left)
    return stock.left & up_to_lowest(ends)


@inlined
def pile_of(deal: Deal, places: int) -> Pile:
    return _pile(deal, places, deal.stock_cards & ~cards_in(deal, places))


@inlined
def short_stock(deal: Deal, draws: Draws, stock: Stock, length: int) -> Pile:
    """The first cards of the row, with redeals for free.

    Pruning rule *short-stock*, for all variants. Where a draw ends depends only on the cards
    before it. Those behind can do no more for the front than to bare its last card, which is
    always playable here. So any real line is a line here too.
    """
    left = deposit((1 << length) - 1, stock.left)
    stops = stock.now & left | stock_with(draws, left, 0, NO_LIMIT).now
    return _short_stock(deal, left, stops, deal.stock_cards & ~cards_in(deal, left))


@inlined
def pile_without(deal: Deal, draws: Draws, pile: Pile, card: int) -> Pile:
    """The pile after a playable card has left it."""
    place = deal.place[lowest_index(card)]
    if not pile.stops:
        return _pile(deal, pile.places ^ place, pile.free | card)
    stock = take(draws, Stock(pile.places, 0, 0, NO_LIMIT), place)
    return _short_stock(deal, stock.left, stock.now, pile.free | card)


@inlined
def may_forfeit(deal: Deal, pile: Pile, card: int, after: Pile) -> bool:
    """Whether a card's move may put others of a short stock out of reach."""
    if not pile.stops or not card & pile.playable:
        return False
    is_last = after.places < deal.place[lowest_index(card)]
    return not is_last or pile.playable & ~card & ~after.playable != 0


@inlined
def _pile(deal: Deal, places: int, free: int) -> Pile:
    """A pile of one card holds nothing back, so it counts as none."""
    if not without_lowest(places):
        return Pile(0, 0, deal.stock_cards, 0)
    return Pile(places, deal.card_at[highest_index(places)], free, 0)


@inlined
def _short_stock(deal: Deal, places: int, stops: int, free: int) -> Pile:
    """Within one draw, it is a pile."""
    if not without_lowest(stops):
        return _pile(deal, places, free)
    return Pile(places, cards_in(deal, stops), free, extract(stops, places))

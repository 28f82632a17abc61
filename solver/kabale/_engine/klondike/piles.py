"""The part of the stock that an easier game has to play. The other stock cards are free.

It is the front pile or, in a hard deal, a *short stock*: the front of the row, drawn as usual.
"""

from typing import NamedTuple

from kabale._engine.bits import deposit, extract, highest_index, lowest_index, without_lowest
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.stock import Stock, cards_in, stock_with, take
from kabale._engine.packed import NO_LIMIT
from kabale._engine.rules import Draws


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
    return stock.left & (ends ^ (ends - 1))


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
def without(deal: Deal, draws: Draws, pile: Pile, card: int) -> Pile:
    """The pile after a playable card has left it."""
    place = deal.place[lowest_index(card)]
    if not pile.stops:
        return _pile(deal, pile.places ^ place, pile.free | card)
    stock = take(draws, Stock(pile.places, 0, 0, NO_LIMIT), place)
    return _short_stock(deal, stock.left, stock.now, pile.free | card)


@inlined
def forfeits(deal: Deal, pile: Pile, card: int, after: Pile) -> bool:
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

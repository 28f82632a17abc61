"""What the known cards could do if no move ever spoilt another. It is a guide, not a bound.

A *sweep* goes through the passes that are left, and takes each stock card that fits when it is on
top. Sets of stock cards are masks of places, as in stock.py.
"""

from typing import NamedTuple

from kabale._engine.bits import (
    count,
    deposit,
    extract,
    highest_index,
    lowest,
    lowest_index,
    without_lowest,
)
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import (
    KINGS,
    accepted_by,
    foundation_tops,
    next_up,
    runs_from_aces,
    twins,
)
from kabale._engine.klondike.view import Talon, in_this_pass
from kabale._engine.packed import Draws


class Cards(NamedTuple):
    """Where each card is, as far as the player knows."""

    loose: int
    down: int  # the loose cards on the tableau
    covering: int  # heads on face-down cards
    alone: int  # heads on nothing
    stock: int
    unseen: int


class Stage(NamedTuple):
    fits: int  # the cards that have somewhere to go
    got: int  # the cards that have come into play
    reach: int  # the places that have been on top of the waste
    taken: int  # and those that have been played


class Sweep(NamedTuple):
    this_pass: Stage
    next_pass: Stage
    ever: Stage


@inlined
def widened(cards: Cards, fits: int, got: int) -> int:
    """All that fits, once these cards are in play and every head that fits has moved."""
    returning, before = foundation_tops(cards.loose & ~cards.down), 0
    while (fits ^ before) & (cards.covering | cards.alone | returning) or not before:
        before, risen = (
            fits | 1 << 15,
            runs_from_aces(cards.loose | got | fits & (cards.covering | cards.alone)),
        )
        fits |= accepted_by(got | returning & fits) | next_up(risen)
        fits |= twins(risen & cards.down)  # a card that goes up leaves its place to its twin
        fits |= KINGS if before & cards.alone else 0
    return fits


@kernel
def sweep(
    deal: Deal, draws: Draws, cards: Cards, talon: Talon, start: Stage, is_greedy: bool
) -> Sweep:
    """If it is greedy, a card that is taken is gone. Otherwise it may stay, to group the rest.

    The places that the start has as `taken` count as fitting.
    """
    fits = widened(cards, start.fits, start.got)
    fitting = start.taken | places_of(deal, fits & cards.stock)
    stage = this_pass = next_pass = Stage(fits, start.got, 0, 0)
    left, stops = talon.left, in_this_pass(draws, talon)
    for number in range(talon.redeals + 1):
        fits, got, reach, taken = stage
        reach |= stops
        while stops & fitting:
            place = lowest(stops & fitting)
            stops &= -place << 1
            while place & fitting:
                if place & ~(taken | talon.unseen):
                    got |= deal.card_at[lowest_index(place)]
                    wider = widened(cards, fits, got)
                    fits, fitting = wider, fitting | places_of(deal, wider & ~fits & cards.stock)
                taken, left = taken | place, left ^ place
                place = 1 << highest_index(left & place - 1) if left & place - 1 else 0
                reach |= place
        is_over, stage = number > 0 and taken == stage.taken, Stage(fits, got, reach, taken)
        this_pass = stage if number == 0 else this_pass
        next_pass = stage if number <= 1 else next_pass
        if is_over:
            break
        left = left if is_greedy else talon.left
        stops = _stops(draws, left, taken & left)
    return Sweep(this_pass, next_pass, stage)


@inlined
def _stops(draws: Draws, left: int, may_leave: int) -> int:
    """Where the draws of a new pass can end. Each card that leaves moves the later ones on."""
    stops, leaving = draws.stops[0] | 1 << count(left) >> 1, extract(may_leave, left)
    for shift in range(1, min(draws.cards, count(leaving) + 1)):
        stops |= draws.stops[0] << shift & -lowest(leaving) << 1
        leaving = without_lowest(leaving)
    return deposit(stops, left)


@inlined
def places_of(deal: Deal, cards: int) -> int:
    places = 0
    while cards:
        places |= deal.place[lowest_index(cards)]
        cards = without_lowest(cards)
    return places

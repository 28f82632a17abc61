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
def cards_home(cards: Cards) -> int:
    return cards.loose & ~cards.down


@inlined
def all_that_fits(cards: Cards, fits: int, got: int) -> int:
    """Once these cards are in play, and every head that fits has moved."""
    heads = cards.covering | cards.alone
    returning = foundation_tops(cards_home(cards))
    while True:
        before = fits
        risen = runs_from_aces(cards.loose | got | (fits & heads))
        fits |= accepted_by(got | (returning & fits)) | next_up(risen)
        fits |= twins(risen & cards.down)  # a card that goes up leaves its place to its twin
        fits |= KINGS if before & cards.alone else 0
        if not (fits ^ before) & (heads | returning):
            return fits


@kernel
def sweep(
    deal: Deal, draws: Draws, cards: Cards, talon: Talon, start: Stage, is_greedy: bool
) -> Sweep:
    """If it is greedy, a card that is taken is gone. Otherwise it may stay, to group the rest.

    The places that the start has as `taken` count as fitting.
    """
    fits = all_that_fits(cards, start.fits, start.got)
    fitting = start.taken | _places_of(deal, fits & cards.stock)
    stage = this_pass = next_pass = Stage(fits, start.got, 0, 0)
    left = talon.left
    stops = in_this_pass(draws, talon)
    for number in range(talon.redeals + 1):
        fits, got, reach, taken = stage
        reach |= stops
        while stops & fitting:
            place = lowest(stops & fitting)
            stops &= _after(place)
            while place & fitting:
                if place & ~(taken | talon.unseen):
                    got |= deal.card_at[lowest_index(place)]
                    wider = all_that_fits(cards, fits, got)
                    fitting |= _places_of(deal, wider & ~fits & cards.stock)
                    fits = wider
                taken |= place
                left ^= place
                place = _beneath(place, left)
                reach |= place
        is_over = number > 0 and taken == stage.taken
        stage = Stage(fits, got, reach, taken)
        if number == 0:
            this_pass = stage
        if number <= 1:
            next_pass = stage
        if is_over:
            break
        if not is_greedy:
            left = talon.left
        stops = _stops(draws, left, taken & left)
    return Sweep(this_pass, next_pass, stage)


@inlined
def _after(place: int) -> int:
    return (-place) << 1


@inlined
def _beneath(place: int, left: int) -> int:
    """The place under this one in the waste, or 0."""
    earlier = left & (place - 1)
    return 1 << highest_index(earlier) if earlier else 0


@inlined
def stops_of_a_new_pass(draws: Draws, left: int) -> int:
    """The indexes at which its draws end, if no card leaves."""
    last = (1 << count(left)) >> 1
    return int(draws.stops[0] | last)


@inlined
def _stops(draws: Draws, left: int, may_leave: int) -> int:
    """Where the draws of a new pass can end. Each card that leaves moves the later ones on."""
    stops = stops_of_a_new_pass(draws, left)
    leaving = extract(may_leave, left)
    for shift in range(1, min(draws.cards, count(leaving) + 1)):
        stops |= (draws.stops[0] << shift) & _after(lowest(leaving))
        leaving = without_lowest(leaving)
    return deposit(stops, left)


@inlined
def _places_of(deal: Deal, cards: int) -> int:
    places = 0
    while cards:
        places |= deal.place[lowest_index(cards)]
        cards = without_lowest(cards)
    return places

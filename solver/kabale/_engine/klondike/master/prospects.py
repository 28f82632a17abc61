"""What the known cards could do if no move ever spoilt another. It is a guide, not a bound.

Here a set of stock cards is a mask of *indexes*: bit 0 is the first card that is still in the row.
"""

from typing import NamedTuple

from kabale._engine.bits import deposit, extract, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import (
    KINGS,
    accepted_by,
    foundation_tops,
    next_up,
    runs_from_aces,
    twins,
)
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.tableau import Room
from kabale._engine.klondike.view import View, playable
from kabale._engine.packed import NO_LIMIT, Draws


class Stage(NamedTuple):
    fits: int  # the cards that have somewhere to go
    reach: int  # the indexes that can come to the top of the waste
    taken: int  # the indexes that have been played on the way here


class Prospects(NamedTuple):
    now: Stage
    soon: Stage  # after one round of moves or, with limited passes, within this pass
    ever: Stage


class Known(NamedTuple):
    """The cards whose places are known, besides the loose ones."""

    covering: int  # heads on face-down cards
    alone: int  # heads on nothing
    stock: int


@inlined
def prospects_of(deal: Deal, draws: Draws, view: View, known: Known, room: Room) -> Prospects:
    board, cards_down, talon = view
    fits = room.place | next_up(board.loose & ~cards_down)
    now = stage = Stage(fits, extract(playable(draws, talon, False), talon.left), 0)
    soon, may_redeal = now, talon.redeals == NO_LIMIT
    while True:
        after = _play_a_round(deal, draws, view, known, stage, may_redeal)
        if not may_redeal or (talon.redeals == NO_LIMIT and stage == now):
            soon = after
        if after.fits == stage.fits and after.reach == stage.reach:
            if may_redeal or not talon.redeals:
                return Prospects(now, soon, after)
            may_redeal = True
        stage = after


@inlined
def _play_a_round(
    deal: Deal, draws: Draws, view: View, known: Known, stage: Stage, may_redeal: bool
) -> Stage:
    """Make every move that is possible, all at once."""
    board, cards_down, talon = view
    foundations, fits = board.loose & ~cards_down, stage.fits
    taken = indexes_of(deal, talon.left, fits & known.stock) & stage.reach
    from_stock = cards_in(deal, deposit(taken, talon.left))
    risen = runs_from_aces(board.loose | from_stock | fits & (known.covering | known.alone))
    fits |= accepted_by(from_stock | foundation_tops(foundations) & fits) | next_up(risen)
    fits |= twins(risen & cards_down)  # a card that goes up leaves its place to its twin
    fits |= KINGS if stage.fits & known.alone else 0

    reach = stage.reach | taken >> 1
    if may_redeal:  # and each card that is taken makes the later draws end one card further on
        stops = draws.stops[0]
        reach |= stops | stops << 1 & beyond(taken) | stops << 2 & beyond(without_lowest(taken))
    return Stage(fits, reach & extract(~talon.unseen, talon.left), taken)


@inlined
def beyond(indexes: int) -> int:
    """All the indexes after the first of these."""
    return -lowest(indexes) << 1


@inlined
def indexes_of(deal: Deal, left: int, cards: int) -> int:
    places = 0
    while cards:
        places |= deal.place[lowest_index(cards)]
        cards = without_lowest(cards)
    return extract(places, left)

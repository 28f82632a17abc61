"""A *spot* is a position in the detail that counting moves needs.

A draw commutes with every move that leaves the talon alone, so draws are counted with the stock
card that they bring up. A card that this pass reaches is never cheaper after a redeal, and leaves
the same talon. Which column a run is in never matters, so a bottom king stays where it is.

Rule *safe-moves*, for all variants. A safe card (see cards.py) goes up from the tableau at once,
never goes to it, and never comes back. Only safe cards could lie on it. So wherever a line moves
one of them to the tableau, send it up instead and delete its later moves: the line gets no longer.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import bared_king, loosen
from kabale._engine.klondike.cards import foundation_tops, lowest_ranked, next_up, safe_up
from kabale._engine.klondike.layouts import room_in
from kabale._engine.klondike.shortest.pairing import Pairing, after_landing, after_rising
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.view import Talon, View, in_this_pass, playable, taken
from kabale._engine.rules import Draws


class Spot(NamedTuple):
    position: View
    pairing: Pairing
    length: int  # the moves so far without redeals, and one for each card that has yet to go up


@inlined
def moves_of(search: KlondikeSearch, view: View, plays_safe: bool) -> tuple[int, int]:
    """The cards that can go up, and those that can go to the tableau."""
    board, layout, talon = view
    foundations, room = board.loose & ~layout, room_in(layout, board.tops, board.spaces)
    safe = safe_up(foundations) if plays_safe else 0
    if safe & board.tops:
        return lowest(safe & board.tops), 0
    in_reach = cards_in(search.deal, playable(search.rules.draws, talon, True))
    landing = (in_reach | board.tops) & room.place & ~safe
    returning = foundation_tops(foundations) & room.place if search.rules.worry_back else 0
    while returning:
        card, returning = lowest(returning), without_lowest(returning)
        landing |= card & ~safe_up(foundations ^ card) if plays_safe else card
    return next_up(foundations) & (in_reach | room.bare), landing


@inlined
def after_move(search: KlondikeSearch, spot: Spot, card: int, goes_up: bool) -> Spot:
    (board, layout, talon), pairing, length = spot
    if goes_up:
        pairing, shifts = after_rising(pairing, layout, board.tops, card)
        layout, length = layout & ~card, length + shifts
    else:  # a card that comes back must also go up again
        pairing = after_landing(pairing, layout, board.tops, card)
        layout, length = layout | card, length + 1 + count(card & board.loose)
    if card & board.loose:
        return Spot(View(board, layout, talon), pairing, length)
    if not card & board.tops:
        place = search.deal.place[lowest_index(card)]
        length += _draws_to(search.rules.draws, talon, place)
        talon = taken(search.rules.draws, talon, place)
    layout |= bared_king(search.deal, card)
    return Spot(View(loosen(search.deal, board, card), layout, talon), pairing, length)


@inlined
def next_safe_card(view: View) -> int:
    """The lowest safe card of the layout, which is always bare; or 0."""
    return lowest_ranked(safe_up(view.board.loose & ~view.layout) & view.layout)


@inlined
def _draws_to(draws: Draws, talon: Talon, place: int) -> int:
    through = count(talon.left & (place - 1)) + 1
    if place & in_this_pass(draws, talon):
        this_pass: int = draws.needed_for[through - talon.waste_size]
        return this_pass
    both: int = draws.needed_for[count(talon.left) - talon.waste_size] + draws.needed_for[through]
    return both

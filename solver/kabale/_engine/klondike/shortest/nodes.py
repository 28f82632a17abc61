"""A *node* is a position in the detail that counting moves needs.

A draw commutes with every move that leaves the talon alone, so draws are counted with the stock
card that they bring up. A card that this pass reaches is never cheaper after a redeal, and leaves
the same talon. Which column a run is in never matters, so a bottom king stays where it is.

Rule *safe-moves*, for all variants. A safe card (see cards.py) goes up from the tableau at once,
never goes to it, and never comes back. Only safe cards could lie on it. So wherever a line moves
one of them to the tableau, send it up instead and drop its later moves: the line gets no longer.
That holds only for wins, in which every card goes up anyway.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import bared_king, card_at, loosen
from kabale._engine.klondike.cards import (
    accepted_by,
    accepting,
    classes_of,
    foundation_tops,
    lowest_ranked,
    next_up,
    safe_up,
    twins,
)
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.tableau import room_in
from kabale._engine.klondike.view import Talon, View, in_this_pass, playable, taken
from kabale._engine.packed import COLUMNS, Draws, PackedPosition


class Pairing(NamedTuple):
    """Which of its two parents each loose card lies on. Both fields are sets of classes."""

    crossed: int  # each card lies on the parent that is in the other half of the word
    undecided: int  # the choice is still open


class BeamNode(NamedTuple):
    position: View
    pairing: Pairing
    length: int  # the moves so far without redeals, and one for each card that has yet to go up


@inlined
def moves_of(search: KlondikeSearch, view: View, plays_safe: bool) -> tuple[int, int]:
    """The cards that can go up, and those that can go to the tableau."""
    board, cards_down, talon = view
    foundations = board.loose & ~cards_down
    room = room_in(cards_down, board.heads, board.spaces)
    safe = safe_up(foundations) if plays_safe else 0
    if safe & board.heads:
        return lowest(safe & board.heads), 0
    in_reach = cards_in(search.deal, playable(search.rules.draws, talon, True))
    landing = (in_reach | board.heads) & room.place & ~safe
    returning = foundation_tops(foundations) & room.place if search.rules.worry_back else 0
    while returning:
        card, returning = lowest(returning), without_lowest(returning)
        landing |= card & ~safe_up(foundations ^ card) if plays_safe else card
    return next_up(foundations) & (in_reach | room.bare), landing


@inlined
def after_move(search: KlondikeSearch, node: BeamNode, card: int, goes_up: bool) -> BeamNode:
    (board, cards_down, talon), pairing, length = node
    if goes_up:
        pairing, shifts = _after_rising(pairing, cards_down, board.heads, card)
        cards_down &= ~card
        length += shifts
    else:  # a card that comes back must also go up again
        pairing = _after_landing(pairing, cards_down, board.heads, card)
        cards_down |= card
        length = length + 1 + count(card & board.loose)
    if card & board.loose:
        return BeamNode(View(board, cards_down, talon), pairing, length)
    if not card & board.heads:
        place = search.deal.place[lowest_index(card)]
        length += _draws_to(search.rules.draws, talon, place)
        talon = taken(search.rules.draws, talon, place)
    after = loosen(search.deal, board, card)
    cards_down |= bared_king(board, card, after)
    return BeamNode(View(after, cards_down, talon), pairing, length)


@inlined
def next_safe_card(view: View) -> int:
    """The lowest safe card of the arrangement, which is always bare; or 0."""
    return lowest_ranked(safe_up(view.board.loose & ~view.cards_down) & view.cards_down)


@inlined
def _draws_to(draws: Draws, talon: Talon, place: int) -> int:
    through = count(talon.left & (place - 1)) + 1
    if place & in_this_pass(draws, talon):
        return int(draws.needed_for[through - talon.waste_size])
    return int(draws.needed_for[count(talon.left) - talon.waste_size] + draws.needed_for[through])


# Twins accept the same cards, so it never matters which of them a card lies on until one of them
# goes up. Hence a run *shifts* from one to the other only then, and at most once.
#
# Rule *lazy-pairing*, for all variants. For the same reason, a card that lands with both parents
# free need not choose. When one of them goes up, the card turns out to have been put on the other.
#
# Rule *pairing-dominance*, for all variants. With all else equal, a position can copy any line from
# another for at most one more shift in each class in which it is paired less conveniently.


@kernel
def pairing_of(packed: PackedPosition) -> Pairing:
    crossed = 0
    start = 0
    for column in range(COLUMNS):
        for index in range(start + packed.face_down[column] + 1, start + packed.heights[column]):
            crossed |= _crossing(card_at(packed, index), card_at(packed, index - 1))
        start += packed.heights[column]
    return Pairing(crossed, 0)


@inlined
def _after_landing(pairing: Pairing, cards_down: int, heads: int, card: int) -> Pairing:
    """A card whose twin is on the tableau gets the parent that is left."""
    crossed, undecided = pairing
    parents = accepting(card) & (cards_down | heads)
    if not parents or twins(card) & cards_down:
        return pairing
    if parents != lowest(parents):
        return Pairing(crossed, undecided | classes_of(card))
    return Pairing(crossed | _crossing(card, parents), undecided)


@inlined
def _after_rising(pairing: Pairing, cards_down: int, heads: int, card: int) -> tuple[Pairing, int]:
    """The pairing after a card has gone up, and the shifts that it took to bare it: 0 or 1."""
    crossed, undecided = pairing
    shifts = 0
    child = accepted_by(card & (cards_down | heads)) & cards_down
    if child:
        wanted = _crossing(child, twins(card))
        its_class = classes_of(child)
        shifts = count((crossed ^ wanted) & its_class & ~undecided)
        crossed, undecided = crossed & ~its_class | wanted, undecided & ~its_class
    present = classes_of(cards_down & ~card)
    return Pairing(crossed & present, undecided & present), shifts


@inlined
def max_shifts_to_copy(pairing: Pairing, other: Pairing) -> int:
    return count(~pairing.undecided & (other.undecided | pairing.crossed ^ other.crossed))


@inlined
def _crossing(card: int, parent: int) -> int:
    """The card's class, if lying on this parent makes it crossed; otherwise 0."""
    return classes_of(card) if (card >> 32 != 0) != (parent >> 32 != 0) else 0

"""The beam search for a line that brings some cards to the foundations, such as two of the fives.

Each choice of the goal's cards is a *way*. It *needs* those cards and all below them in their
suits. A node's bound is the least that any way takes, and a way takes three kinds of move: one for
each needed card to go up, the other moves of heads, and the draws and other moves of stock cards.

What the search for wins relies on, and whether it holds here:

- A node's description and the two rules of its pairing say how one line can be copied by another
  that brings the same cards up in no more moves. So they hold for any goal.
- *easier-game* holds, since the relaxation is asked for this goal: see ../goal.py.
- *parks* is argued for any needed cards in bounds.py, and *talon-moves* anew below.
- *safe-moves* does not hold, and Python leaves it off: the goal may not need a safe card.
"""

from typing import Annotated

from kabale._engine.bits import count, extract, highest_index, lowest_index
from kabale._engine.compiler import entry, inlined, kernel, replaces
from kabale._engine.goals import is_met_by
from kabale._engine.klondike.board import load
from kabale._engine.klondike.cards import suit_of
from kabale._engine.klondike.shortest import beam as for_wins
from kabale._engine.klondike.shortest import bounds
from kabale._engine.klondike.shortest.beam import Beam, Bound, added_up, look_for_shorter
from kabale._engine.klondike.shortest.bounds import MAX_WAYS, NO_WIN
from kabale._engine.klondike.shortest.nodes import BeamNode
from kabale._engine.klondike.view import Talon, View, cards_up
from kabale._engine.memory import Ints
from kabale._engine.packed import STOCK_SIZE, Draws, PackedPosition


class GoalBeam(Beam):
    # Set by Python, as is `search.goal`.
    ways: int
    needed: Annotated[Ints, MAX_WAYS]

    needed_places: Annotated[Ints, MAX_WAYS]  # of the stock
    higher_places: Annotated[Ints, STOCK_SIZE]  # for each place, those of higher cards of its suit


@entry
def sweep(beam: GoalBeam, packed: PackedPosition, width: int) -> None:
    deal = beam.search.deal
    load(deal, packed)
    for way in range(beam.ways):
        beam.needed_places[way] = _places_of(beam, packed, beam.needed[way])
    for place in range(packed.talon_size):
        card = deal.card_at[place]
        beam.higher_places[place] = _places_of(beam, packed, suit_of(card) & -(2 * card))
    look_for_shorter(beam, packed, width)


@kernel
def _places_of(beam: GoalBeam, packed: PackedPosition, cards: int) -> int:
    places = 0
    for place in range(packed.talon_size):
        places |= count(beam.search.deal.card_at[place] & cards) << place
    return places


@replaces(for_wins.bound_of)
def _bound_of(beam: GoalBeam, node: BeamNode) -> Bound:
    board, cards_down, talon = node.position
    least = Bound(NO_WIN, 0, 0)
    for way in range(beam.ways):
        needed = beam.needed[way]
        length = _moves_made(node) + count(needed & (cards_down | ~board.loose))
        if length < least.length:
            parks = bounds.parks(beam.bounds, beam.search, board, way, needed)
            talon_moves = _talon_moves(beam, talon, beam.needed_places[way] & talon.left)
            bound = added_up(beam, length, parks, talon_moves)
            if bound.length < least.length:
                least = bound
    return least


@inlined
def _moves_made(node: BeamNode) -> int:
    return node.length - 52 + cards_up(node.position)


@inlined
def _talon_moves(beam: GoalBeam, talon: Talon, places: int) -> int:
    """Rule *talon-moves*, for all variants: what it takes to get at the cards in these places.

    A needed card that is played in this pass comes after those *on top* of it, in the waste or in
    its own draw. Each of those costs a move more, unless it is needed too and may go straight up.

    If all are played in this pass, the draws must reach the last of them. Otherwise, take the last
    that waits for a redeal. The stock is drawn to its end, and then again as far as that card.
    To take away a card before it that is not needed costs a move, and saves one draw at most.
    """
    draws = beam.search.rules.draws
    left, waste_size, redeals, _ = talon
    wanted = extract(places, left)  # this and the other sets below are of the row as it now is
    if not wanted:
        return 0
    to_the_end = draws.needed_for[count(left) - waste_size]
    to_the_last = draws.needed_for[max(highest_index(wanted) + 1 - waste_size, 0)]
    with_a_redeal = NO_WIN
    costly = 0
    while places:
        place = highest_index(places)
        places ^= 1 << place
        index = count(left & ((1 << place) - 1))
        if redeals:
            again = draws.needed_for[count(~wanted & ((1 << index) - 1)) + 1]
            with_a_redeal = min(with_a_redeal, to_the_end + again + count(costly))
        cannot_go_up = extract(beam.higher_places[place], left)
        costly |= _on_top_of(draws, talon, index) & (~wanted | cannot_go_up)
    return int(min(with_a_redeal, to_the_last + count(costly)))


@inlined
def _on_top_of(draws: Draws, talon: Talon, index: int) -> int:
    """The cards after one of the row, as far as the next stop of this pass."""
    stops = draws.stops[talon.waste_size] | 1 << (count(talon.left) - 1)
    top = lowest_index(stops & -1 << index)
    return (2 << top) - (2 << index)


@replaces(for_wins.is_settled)
def _is_settled(beam: GoalBeam, view: View) -> bool:
    return is_met_by(beam.search.goal, view.board.loose & ~view.cards_down)


@replaces(for_wins.is_over)
def _is_over(beam: GoalBeam, view: View) -> bool:
    return True


@replaces(for_wins.score_of)
def _score_of(beam: GoalBeam, node: BeamNode, bound: Bound) -> int:
    """Moves to come weigh more than moves made, most of all those that want a parent."""
    to_come = bound.length - _moves_made(node)
    return 4 * bound.length + to_come + 2 * bound.parks

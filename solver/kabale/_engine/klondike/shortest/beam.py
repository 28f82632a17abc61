"""A beam search, layer by layer, which is exact when it leaves nothing out.

A *sweep* opens only so many spots in each layer, the most promising first, and drops every spot
whose bound reaches the best length so far. A shorter win would have to pass through a spot that
was left out for lack of width. So the least bound among those is a proven limit.

    link:  [ 1 + the place in the trail of the spot before | step: 7 bits ]      0 at the start
"""

from kabale._engine.bits import count, lowest, without_lowest
from kabale._engine.budget import FULL, give_up, spend
from kabale._engine.buffers import words
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike import free_stock
from kabale._engine.klondike.board import load
from kabale._engine.klondike.cards import ALL_CARDS, next_up
from kabale._engine.klondike.layouts import room_in
from kabale._engine.klondike.line import step_of
from kabale._engine.klondike.piles import front_pile, pile_of
from kabale._engine.klondike.shortest import bounds, layers
from kabale._engine.klondike.shortest.bounds import NO_WIN
from kabale._engine.klondike.shortest.layers import Layer
from kabale._engine.klondike.shortest.pairing import Pairing, pairing_of
from kabale._engine.klondike.shortest.spot import Spot, after_move, moves_of, next_safe_card
from kabale._engine.klondike.shortest.state import (
    EASIER_GAME,
    LAZY_PAIRING,
    PAIRING_DOMINANCE,
    PARKS,
    SAFE_MOVES,
    TALON_MOVES,
    Beam,
)
from kabale._engine.klondike.view import Talon, View, as_stock, in_this_pass
from kabale._engine.packed import PackedPosition
from kabale._stopping import LOST

_STEP_BITS = 7
_NO_LINK = -1


@entry
def sweep(beam: Beam, packed: PackedPosition, width: int) -> None:
    """Look for a win that is shorter than `beam.best`."""
    start, now, following = _begin(beam, packed), beam.even, beam.odd
    layers.clear(now)
    _offer(beam, now, start, 0)
    while now.size and not beam.search.budget.halt:
        layers.clear(following)
        _open_layer(beam, now, following, width)
        now, following = following, now
    beam.lower_bound = start.length if beam.search.budget.halt else min(beam.lower_bound, beam.best)
    if beam.winning_link != _NO_LINK:
        _write_line(beam, start)


@inlined
def _begin(beam: Beam, packed: PackedPosition) -> Spot:
    search = beam.search
    board, layout = load(search.deal, packed)
    talon = Talon((1 << packed.talon_size) - 1, packed.waste_size, packed.redeals_left, 0)
    if not beam.is_under_way:
        bounds.begin(beam.bounds, search.deal, board.column_code, talon)
        free_stock.begin(search)
    beam.lower_bound = beam.best
    beam.opened, beam.winning_link, beam.is_under_way = 0, _NO_LINK, True
    return Spot(View(board, layout, talon), pairing_of(packed), 52 - count(board.loose & ~layout))


@inlined
def _open_layer(beam: Beam, now: Layer, following: Layer, width: int) -> None:
    last = beam.opened + width
    while not beam.search.budget.halt:
        number = layers.take_best(now)
        if not number:
            return
        node = layers.node_at(now, number)
        if node.bound >= min(beam.best, NO_WIN) or beam.opened == last:
            beam.lower_bound = min(beam.lower_bound, node.bound)
            continue
        spot = layers.spot_of(node, beam.bounds, beam.search.deal)
        if spend(beam.search.budget) and _may_be_won(beam, spot.position):
            _add_to_trail(beam, node.link)
            _open(beam, now, following, spot)


@inlined
def _may_be_won(beam: Beam, view: View) -> bool:
    """Rule *easier-game*, as in free_stock.py. A spot that it loses takes none of the width."""
    if not beam.pruning & EASIER_GAME:
        return True
    search = beam.search
    pile = pile_of(
        search.deal, front_pile(search.rules.draws, as_stock(search.rules.draws, view.talon))
    )
    return free_stock.solve(search, view.board, pile).verdict != LOST


@inlined
def _add_to_trail(beam: Beam, link: int) -> None:
    words(beam.trail)[beam.opened] = link
    beam.opened += 1
    if beam.opened == beam.trail.length:
        give_up(beam.search.budget, FULL)


@inlined
def _open(beam: Beam, now: Layer, following: Layer, spot: Spot) -> None:
    rising, landing = moves_of(beam.search, spot.position, beam.pruning & SAFE_MOVES != 0)
    for cards, goes_up in ((rising, True), (landing, False)):
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            layer = now if card & spot.position.board.loose else following
            link = beam.opened << _STEP_BITS | step_of(card, goes_up)
            view, pairing, length = after_move(beam.search, spot, card, goes_up)
            if pairing.undecided and not beam.pruning & LAZY_PAIRING:
                crossed = Pairing(pairing.crossed | pairing.undecided, 0)
                _offer(beam, layer, Spot(view, crossed, length), link)
                pairing = Pairing(pairing.crossed, 0)
            _offer(beam, layer, Spot(view, pairing, length), link)


@kernel
def _offer(beam: Beam, layer: Layer, spot: Spot, link: int) -> None:
    """Queue a spot, unless its bound or a rival rules it out."""
    search, (board, _, talon) = beam.search, spot.position
    parks = bounds.parks(beam.bounds, search, board)
    talon_moves = bounds.talon_moves(beam.bounds, search.rules.draws, talon)
    bound = spot.length + (parks if beam.pruning & PARKS else 0)
    bound += talon_moves if beam.pruning & TALON_MOVES else 0
    if bound >= min(beam.best, NO_WIN):
        return
    if board.loose == ALL_CARDS:  # the lowest card can always go up
        beam.best, beam.winning_link = spot.length, link
        return
    while beam.pruning & SAFE_MOVES and next_safe_card(spot.position):
        spot = after_move(search, spot, next_safe_card(spot.position), True)
    number = layers.add(layer, spot, beam.pruning & PAIRING_DOMINANCE != 0, search.budget)
    if number:
        node = layers.node_at(layer, number)
        node.link, node.bound = link, bound
        layers.queue(layer, number, _score(beam, spot, parks, talon_moves))


@inlined
def _score(beam: Beam, spot: Spot, parks: int, talon_moves: int) -> int:
    """Lower is more promising. It is the bound, tilted by a fit to the lines of won deals."""
    board, layout, talon = spot.position
    foundations = board.loose & ~layout
    passed_over = talon.left & ~in_this_pass(beam.search.rules.draws, talon)
    coming = ALL_CARDS & ~board.loose & ~bounds.stock_cards(beam.bounds, passed_over)
    fitting = coming & (next_up(foundations) | room_in(layout, board.tops, board.spaces).place)
    costs = 4 * spot.length + 5 * parks + 3 * talon_moves + 2 * count(talon.left)
    return costs - count(foundations) - 2 * count(fitting)


@kernel
def _write_line(beam: Beam, spot: Spot) -> None:
    """Follow the links back from the win, and then forward again to put in the safe cards."""
    link, first = beam.winning_link, NO_WIN
    while link:
        first -= 1
        beam.steps[first] = link & (1 << _STEP_BITS) - 1
        link = words(beam.trail)[(link >> _STEP_BITS) - 1]
    beam.line_length = 0
    while first < NO_WIN or spot.position.layout:
        step = step_of(next_safe_card(spot.position), True)
        if first < NO_WIN and not (beam.pruning & SAFE_MOVES and next_safe_card(spot.position)):
            step, first = beam.steps[first], first + 1
        beam.steps[beam.line_length] = step
        beam.line_length += 1
        spot = after_move(beam.search, spot, 1 << (step >> 1), step & 1 != 0)
